{{- if .Values.webhook.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "capi-diff.name" . | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "capi-diff.clusterName" . }}-webhook
  labels:
    {{ include "capi-diff.label" . }}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [clusterclasses], verbs: [list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "capi-diff.clusterName" . }}-webhook
  labels:
    {{ include "capi-diff.label" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "capi-diff.clusterName" . }}-webhook
subjects:
  - kind: ServiceAccount
    name: {{ include "capi-diff.name" . | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
