image:
  repository: registry.example.com/capi-diff # Set this to the image that you built.
  tag: "" # The chart's appVersion by default.
  digest: "" # Such as sha256:…; it wins over the tag.
  pullPolicy: IfNotPresent
imagePullSecrets: []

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
