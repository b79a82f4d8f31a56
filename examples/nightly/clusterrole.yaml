# All that `capi-diff diff`, `check` and `snapshot` need for Cluster API objects.
# Add get and list for any other kind that your manifests hold, and for Secrets get alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-diff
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
  # `check` reads the controllers' feature gates.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list]
  # `diff --follow` reads the hosts' inventories, and else looks for hosts that Git no longer holds.
  - apiGroups: [argoproj.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, fluxcd.controlplane.io]
    resources: [applications, applicationsets, kustomizations, helmreleases, resourcesets, fluxinstances]
    verbs: [get, list]
  # `--prune` also looks through these. Without them it says what it could not see, and exits 2.
  - apiGroups: ["", apps, batch, networking.k8s.io]
    resources: [configmaps, namespaces, persistentvolumeclaims, services, serviceaccounts, daemonsets, statefulsets,
                cronjobs, jobs, ingresses]
    verbs: [get, list]
