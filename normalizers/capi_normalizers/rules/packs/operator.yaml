format: 1
about: The Cluster API Operator. Sources are in kubernetes-sigs/cluster-api-operator.
define:
  providers: &providers
    - operator.cluster.x-k8s.io/{CoreProvider,BootstrapProvider,ControlPlaneProvider,InfrastructureProvider,AddonProvider,IPAMProvider,RuntimeExtensionProvider}
rules:
  - id: operator/zero-values
    type: omitted
    rewrite: opt-in
    kinds: *providers
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the webhook adds it or, up to v0.18, drops it.
    source: cluster-api-operator api/v1alpha2/provider_types.go
    cases: [{at: spec.manager, live: {}, noise: {profilerAddress: ""}, real: {featureGates: {MachinePool: false}}}]
  - id: operator/picked-version
    type: filled
    kinds: *providers
    paths: [spec.version]
    reason: The operator writes the version that it picked when Git names none.
    source: cluster-api-operator internal/controller/manifests_downloader.go
    cases: [{at: spec.version, live: v1.10.10, noise: "", real: v1.10.11}]
  - id: operator/reference-namespace
    type: filled
    kinds: *providers
    paths: ["spec.{configSecret,additionalManifests}.namespace"]
    value: ${metadata.namespace}
    reason: The webhook fills in the provider's own namespace.
    source: cluster-api-operator internal/webhook/provider_webhook.go
    cases: [{at: spec.configSecret.namespace, live: fleet, noise: "", real: other}]
  - id: operator/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *providers
    paths: ["spec.{,additionalDeployments.*.}manager.{syncPeriod,gracefulShutDown,leaderElection.{leaseDuration,renewDeadline,retryPeriod}}"]
    reason: The webhook writes a duration back in Go's spelling.
    source: cluster-api-operator api/v1alpha2/controllermanagerconfig_types.go
    cases: [{at: spec.manager.syncPeriod, live: 10m0s, noise: 10m, real: 10s}]
  - id: operator/in-place
    type: impact
    effect: in-place
    kinds: ["operator.cluster.x-k8s.io/{CoreProvider,BootstrapProvider,ControlPlaneProvider,InfrastructureProvider,AddonProvider,IPAMProvider,RuntimeExtensionProvider}"]
    paths: ["spec.{deployment,additionalDeployments,configSecret}.**"]
    reason: The provider's own pods are restarted, and no machine is replaced.
    source: cluster-api-operator internal/controller/component_customizer.go
    cases: [{at: spec.deployment.replicas, live: 1, real: 2}]
