{{- if .Values.webhook.enabled }}
{{- with include "capi-diff.packs" . | fromJson }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "capi-diff.name" $ }}-rules
  {{- include "capi-diff.metadata" $ | nindent 2 }}
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
