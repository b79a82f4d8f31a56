{{- if .Values.webhook.enabled }}
{{- $packs := include "capi-diff.packs" . | fromJson }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "capi-diff.name" . | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{ include "capi-diff.label" . }}
  template:
    metadata:
      labels:
        {{- merge (include "capi-diff.label" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- if or $packs .Values.podAnnotations }}
      annotations:
        checksum/rules: {{ toJson $packs | sha256sum | quote }} # Packs are read once, at the start.
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "capi-diff.name" . | quote }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{ include "capi-diff.label" . }}
      containers:
        - name: webhook
          image: {{ include "capi-diff.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - webhook
            - --mode={{ .Values.mode }}
            - --host=0.0.0.0
            - --port=9443
            - --cert=/tls/tls.crt
            - --key=/tls/tls.key
            {{- range $file, $_ := $packs }}
            - --rules=/rules/{{ $file }}
            {{- end }}
          ports:
            - {name: https, containerPort: 9443}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: {seconds: 5} # The Service goes on sending for a moment after a pod is told to stop.
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: certificate, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if $packs }}
            - {name: rules, mountPath: /rules, readOnly: true}
            {{- end }}
      volumes:
        - {name: certificate, secret: {secretName: {{ include "capi-diff.secretName" . | quote }}}}
        - {name: tmp, emptyDir: {}}
        {{- if $packs }}
        - {name: rules, configMap: {name: {{ include "capi-diff.name" . }}-rules}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "capi-diff.name" . | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  selector:
    {{ include "capi-diff.label" . }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "capi-diff.name" . | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{ include "capi-diff.label" . }}
{{- end }}
