{{- if .Values.webhook.enabled }}
{{- $annotations := deepCopy (.Values.registrationAnnotations | default dict) }}
{{- if not .Values.tls.secretName }}
  {{- if .Values.tls.caBundle }}
    {{- fail "tls.caBundle goes with tls.secretName. Without that, cert-manager issues the certificate and injects its authority." }}
  {{- end }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace (include "capi-diff.name" .)) }}
{{- else if not (or .Values.tls.caBundle (keys $annotations | join " " | contains "inject")) }}
  {{- fail "tls.secretName needs tls.caBundle, or registrationAnnotations that have the authority injected. The API server would not trust the webhook, and every sync would wait." }}
{{- end }}
{{- $appliers := list "argocd-controller" "argocd-application-controller" "kustomize-controller" "helm-controller" "flux-operator" "fleetagent" "helm" "Terraform" "kubectl" "kubectl-client-side-apply" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # Webhooks run in the order of these names. This one must see Git's blank before a provider fills it anew.
  name: 0-{{ include "capi-diff.clusterName" . }}
  labels:
    {{ include "capi-diff.label" . }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  - name: drift.capi-diff.example.com
    clientConfig:
      service:
        namespace: {{ .Release.Namespace | quote }}
        name: {{ include "capi-diff.name" . | quote }}
        path: /mutate
      {{- with .Values.tls.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ eq .Values.mode "observe" | ternary "Ignore" "Fail" }}
    timeoutSeconds: {{ .Values.timeoutSeconds }}
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [UPDATE]
        apiGroups:
          - cluster.x-k8s.io
          - addons.cluster.x-k8s.io
          - bootstrap.cluster.x-k8s.io
          - controlplane.cluster.x-k8s.io
          - infrastructure.cluster.x-k8s.io
          - ipam.cluster.x-k8s.io
          - operator.cluster.x-k8s.io
          - runtime.cluster.x-k8s.io
          {{- range .Values.extraApiGroups }}
          - {{ quote . }}
          {{- end }}
        apiVersions: ["*"]
        resources: ["*"] # No subresource matches this.
    {{- with .Values.namespaceSelector }}
    namespaceSelector:
      {{- toYaml . | nindent 6 }}
    {{- end }}
    objectSelector: # The webhook's own objects can be repaired while it is down.
      matchExpressions:
        - {key: app.kubernetes.io/name, operator: NotIn, values: [{{ include "capi-diff.base" . }}-webhook]}
    matchConditions:
      - name: only-appliers
        expression: >-
          has(request.options.fieldManager) && request.options.fieldManager in
          {{ concat $appliers (.Values.extraAppliers | default list) | uniq | toJson }}
{{- end }}
