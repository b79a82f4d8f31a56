image:
  repository: registry.example.com/capi-diff # Set this to the image that you built.
  tag: "" # The chart's appVersion by default.
  digest: "" # Such as sha256:…; it wins over the tag.
  pullPolicy: IfNotPresent
imagePullSecrets: []

webhook:
  enabled: true

# The monitor repeats `capi-diff diff` on your repository, and serves its drift as metrics. It only reads.
monitor:
  enabled: false
  repository:
    url: ""
    ref: main
    # A Secret with git-sync's own variables, such as GITSYNC_USERNAME and GITSYNC_PASSWORD.
    secretName: ""
  # Paths and options of `capi-diff diff`, such as [argocd, --follow]. By default the project file says.
  arguments: []
  interval: 5m
  # What it may read beside Cluster API's objects, such as {apiGroups: [""], resources: [secrets], verbs: [get]}.
  extraResources: []
  # Who may read its metrics and its report, as NetworkPolicy peers. The report shows values that are no secrets.
  from:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  # A ConfigMap with a dashboard, which Grafana's sidecar finds by these labels.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
  resources:
    requests: {cpu: 50m, memory: 384Mi}
    limits: {memory: 1Gi}
  gitSync:
    image: registry.k8s.io/git-sync/git-sync:v4.4.2
    resources:
      requests: {cpu: 10m, memory: 64Mi}
      limits: {memory: 256Mi}

# `apply` guards previews and syncs. `observe` only counts and logs. `dry-run` changes previews and protects no sync.
mode: apply

# Only namespaces that this label selector matches are guarded. Empty means all of them.
namespaceSelector: {}

# More field managers whose writes are applies of Git's manifests, such as a name given to --field-manager.
# Argo CD, Flux, Flux Operator, Fleet, Helm, Terraform and kubectl apply are built in.
extraAppliers: []

# More API groups to guard, beside Cluster API's own.
extraApiGroups: []

# Your own rule packs by name, each as YAML or as text: --set-file rules.acme=acme.yaml
rules: {}

timeoutSeconds: 10

tls:
  # Leave this empty to have cert-manager issue the certificate. Otherwise name a kubernetes.io/tls Secret of your own.
  secretName: ""
  # With your own Secret: the authority that signed it, in PEM. Or have it injected, by `registrationAnnotations`.
  caBundle: ""
  # With cert-manager: an issuer of yours, such as {kind: ClusterIssuer, name: internal}, in place of the chart's own.
  issuerRef: {}

# Annotations for the MutatingWebhookConfiguration.
registrationAnnotations: {}

networkPolicy:
  enabled: true
  # Who may connect, as NetworkPolicy peers. Empty means anyone, since no label selects the API server.
  from: []
  # The only ports that the webhook may connect to. Add your API server's if it listens on another.
  apiServerPorts: [443, 6443, 8443]

# These two need the Prometheus Operator's CRDs. The alerts need the ServiceMonitor.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}

# The name of the Deployment, the Service and their neighbours. By default it is made from the release's name.
fullnameOverride: ""
replicaCount: 2
resources:
  requests: {cpu: 50m, memory: 256Mi}
  limits: {memory: 1Gi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 999
  seccompProfile: {type: RuntimeDefault}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
