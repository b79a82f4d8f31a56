format: 1
about: k3s. Sources are in k3s-io/cluster-api-k3s v0.3.1.
define:
  plane: &plane [controlplane.cluster.x-k8s.io/KThreesControlPlane]
  hook: &hook controlplane/api/v1beta2/kthreescontrolplane_webhook.go
  types: &types controlplane/api/v1beta2/kthreescontrolplane_types.go
  rollouts: &rollouts pkg/machinefilters/machine_filters.go
rules:
  - id: k3s/zero-values
    type: omitted
    kinds: ["controlplane.cluster.x-k8s.io/{KThreesControlPlane,KThreesControlPlaneTemplate}", "bootstrap.cluster.x-k8s.io/{KThreesConfig,KThreesConfigTemplate}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the webhook adds or drops it.
    source: *types
    cases: [{at: spec.kthreesConfigSpec.agentConfig, live: {nodeName: a}, noise: {nodeName: a, airGapped: false}, real: {nodeName: a, airGapped: true}}]
  - id: k3s/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *plane
    paths: ["spec.machineTemplate.node{Drain,VolumeDetach,Deletion}Timeout", "spec.remediationStrategy.{retryPeriod,minHealthyPeriod}"]
    reason: A duration comes back in Go's spelling.
    source: *types
    cases: [{at: spec.machineTemplate.nodeDrainTimeout, live: 2m0s, noise: 2m, real: 2s}]
  - id: k3s/server-defaults
    type: filled
    kinds: {controlplane.cluster.x-k8s.io/KThreesControlPlane: spec.kthreesConfigSpec, bootstrap.cluster.x-k8s.io/KThreesConfig: spec}
    defaults: {serverConfig.disableCloudController: true, serverConfig.cloudProviderName: external}
    blanks: []
    reason: The webhook turns to an external cloud provider unless Git says otherwise.
    source: *hook
    cases: [{at: spec.kthreesConfigSpec.serverConfig, live: &external {cloudProviderName: external}, applied: *external, noise: {}, real: {cloudProviderName: ""}}]
  - id: k3s/one-replica
    type: filled
    kinds: *plane
    defaults: {spec.replicas: 1}
    reason: The webhook fills in one replica.
    source: *hook
    cases: [{at: spec, live: &one {replicas: 1}, applied: *one, noise: {}, real: {replicas: 0}}]
  - id: k3s/machine-config
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.kthreesConfigSpec.**"]
    reason: The control plane's machines no longer have its configuration, and are replaced.
    source: *rollouts
    cases: [{at: spec.kthreesConfigSpec.serverConfig.clusterDomain, live: a, real: b}]
  - id: k3s/in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: ["spec.{remediationStrategy,nodeDrainTimeout,kthreesConfigSpec.version}.**"]
    reason: No machine is compared with this.
    source: *rollouts
    cases: [{at: spec.remediationStrategy.maxRetry, live: 1, real: 2}]

  - id: k3s/upgrade-after
    type: impact
    effect: rollout
    kinds: *plane
    paths: [spec.upgradeAfter]
    may_roll: true
    reason: It may roll. Once that time has come, each machine that is older than it is replaced.
    source: controlplane/api/v1beta1/conversion.go
    cases: [{version: v1beta1, at: spec.upgradeAfter, real: "2026-01-01T00:00:00Z"}]
