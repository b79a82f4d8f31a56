{{- if .Values.webhook.enabled }}
{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "capi-diff.name" . | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{ include "capi-diff.label" . }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: 9443, protocol: TCP}
      {{- with .Values.networkPolicy.from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
  egress:
    - ports: # The API server, which some clusters give a DNS name.
        {{- range .Values.networkPolicy.apiServerPorts }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
{{- end }}
{{- end }}
