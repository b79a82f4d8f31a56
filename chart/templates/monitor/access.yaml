{{- if .Values.monitor.enabled }}
{{- $role := printf "%s-monitor" (include "capi-diff.clusterName" .) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  labels:
    {{ include "capi-diff.monitorLabel" . }}
rules:
  - apiGroups:
      - cluster.x-k8s.io
      - addons.cluster.x-k8s.io
      - bootstrap.cluster.x-k8s.io
      - clusterctl.cluster.x-k8s.io
      - controlplane.cluster.x-k8s.io
      - infrastructure.cluster.x-k8s.io
      - ipam.cluster.x-k8s.io
      - operator.cluster.x-k8s.io
      - runtime.cluster.x-k8s.io
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list]
  - apiGroups: [argoproj.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, fluxcd.controlplane.io]
    resources: [applications, applicationsets, kustomizations, helmreleases, resourcesets, fluxinstances]
    verbs: [get, list]
  - apiGroups: ["", apps, batch, networking.k8s.io]
    resources: [configmaps, namespaces, persistentvolumeclaims, services, serviceaccounts, daemonsets, statefulsets,
                cronjobs, jobs, ingresses]
    verbs: [get, list]
  {{- range .Values.monitor.extraResources }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: {{ .verbs | default (list "get" "list") | toJson }}}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
  labels:
    {{ include "capi-diff.monitorLabel" . }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "capi-diff.monitorName" . | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
