{{- if .Values.webhook.enabled }}
{{- if not .Values.tls.secretName }}
{{- $name := include "capi-diff.name" . }}
{{- if not .Values.tls.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-self-signed
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  selfSigned: {}
---
# A long-lived authority signs the serving certificate, so that the API server trusts both sides of a renewal.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-authority
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  isCA: true
  commonName: capi-diff
  duration: 87600h0m0s
  secretName: {{ $name }}-authority
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-authority
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-authority}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "capi-diff.secretName" . }}
  dnsNames: [{{ include "capi-diff.host" . }}]
  issuerRef:
    {{- .Values.tls.issuerRef | default (dict "kind" "Issuer" "name" (printf "%s-authority" $name)) | toYaml | nindent 4 }}
{{- end }}
{{- end }}
