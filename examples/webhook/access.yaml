# Generated from chart/templates/access.yaml by `make docs`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-diff-webhook
  labels:
    app.kubernetes.io/name: capi-diff-webhook
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch]}
  - {apiGroups: [cluster.x-k8s.io], resources: [clusterclasses], verbs: [list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: capi-diff-webhook
  labels:
    app.kubernetes.io/name: capi-diff-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: capi-diff-webhook
subjects:
  - kind: ServiceAccount
    name: "webhook"
    namespace: "capi-diff"
