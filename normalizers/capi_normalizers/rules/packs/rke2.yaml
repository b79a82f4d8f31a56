format: 1
about: RKE2. Sources are in rancher/cluster-api-provider-rke2 v0.25.0.
define:
  plane: &plane [controlplane.cluster.x-k8s.io/RKE2ControlPlane]
  all: &all
    controlplane.cluster.x-k8s.io/RKE2ControlPlane: spec
    controlplane.cluster.x-k8s.io/RKE2ControlPlaneTemplate: spec.template.spec
    bootstrap.cluster.x-k8s.io/RKE2Config: spec
    bootstrap.cluster.x-k8s.io/RKE2ConfigTemplate: spec.template.spec
  hook: &hook controlplane/api/v1beta1/rke2controlplane_webhook.go, and the same at v1beta2
  rollouts: &rollouts pkg/rke2/machine_filters.go
rules:
  - id: rke2/zero-values
    type: omitted
    rewrite: always
    kinds: *all
    paths: ["**"]
    reason: In a field that is no pointer, a zero means unset, and the webhook drops it.
    source: *hook
    cases: [{at: spec.agentConfig, version: v1beta1, live: {format: ignition}, noise: {format: ignition, airGapped: false}, real: {format: ignition, airGapped: true}}]
  - id: rke2/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *all
    paths: [nodeDrainTimeout, "machineTemplate.node{Drain,VolumeDetach,Deletion}Timeout"]
    reason: A duration comes back in Go's spelling.
    source: *hook
    cases: [{at: spec.nodeDrainTimeout, version: v1beta1, live: 2m0s, noise: 2m, real: 2s}]
  - id: rke2/user-data
    type: equivalent
    comparator: yaml
    kinds: *all
    paths: [agentConfig.additionalUserData.data.*]
    reason: The webhook writes each mapping or list out anew, sorted and indented.
    source: bootstrap/api/v1beta2/rke2config_webhook.go, CorrectArbitraryData
    cases:
      - {at: spec.agentConfig.additionalUserData.data.bootcmd, live: "\n- echo a\n", noise: "[echo a]", real: "[echo b]"}
      - {at: spec.agentConfig.additionalUserData.data.ntp, live: "\n  enabled: \"yes\"\n  pools: []\n  ",
         noise: "pools: []\nenabled: yes", real: "pools: []\nenabled: true"}
      - {at: spec.agentConfig.additionalUserData.data.runcmd, live: "\n- |-\n  a\n  no b\n", noise: '["a\nno b"]',
         real_live: "[!one a]", real: "[!other a]"}
  - id: rke2/format
    type: filled
    kinds: *all
    defaults: {agentConfig.format: cloud-config}
    reason: The webhook fills in the format.
    source: bootstrap/api/v1beta2/rke2config_webhook.go
    cases: [{at: spec.agentConfig, live: &cloud {format: cloud-config}, applied: *cloud, noise: {}, real: {format: ignition}}]
  - id: rke2/defaults
    type: filled
    kinds: *plane
    defaults:
      spec.replicas: 1
      spec.machineTemplate.nodeDrainTimeout: "${spec.nodeDrainTimeout:-2m0s}"
      spec.machineTemplate.nodeVolumeDetachTimeout: 5m0s
      spec.machineTemplate.nodeDeletionTimeout: 10s
      spec.machineTemplate.spec.deletion.nodeDrainTimeoutSeconds: 120
      spec.machineTemplate.spec.deletion.nodeVolumeDetachTimeoutSeconds: 300
      spec.machineTemplate.spec.deletion.nodeDeletionTimeoutSeconds: 10
    reason: The webhook fills in these defaults.
    source: *hook
    cases: [{at: spec, live: &one {replicas: 1}, applied: *one, noise: {}, real_live: &three {replicas: 3}, real_applied: *three, real: {}}]
  - id: rke2/copied-reference
    type: filled
    kinds: *plane
    paths: ["spec.machineTemplate.infrastructureRef.{apiVersion,kind,name}"]
    when: {test: {copied-from: {path: spec.infrastructureRef}}}
    reason: The webhook copies the deprecated reference into machineTemplate.
    source: *hook
    cases: [{at: spec.machineTemplate.infrastructureRef.name, version: v1beta1, both: {spec: {infrastructureRef: {name: a}}}, live: a, noise: "", real_live: b, real: ""}]
  - id: rke2/machine-config
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.{agentConfig,serverConfig,files,preRKE2Commands,postRKE2Commands,privateRegistriesConfig,gzipUserData}.**"]
    reason: The control plane's machines no longer have its configuration, and are replaced.
    source: *rollouts
    cases: [{at: spec.serverConfig.cni, live: calico, real: cilium}]
  - id: rke2/in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: ["spec.{rolloutStrategy,remediationStrategy,nodeDrainTimeout,manifestsConfigMapReference,registrationAddress}.**"]
    reason: No machine is compared with this.
    source: *rollouts
    cases: [{at: spec.remediationStrategy.maxRetry, live: 1, real: 2}]
  - id: rke2/registration-method
    type: impact
    effect: immutable
    kinds: *plane
    paths: [spec.registrationMethod]
    when: {live: {spec.registrationMethod: "${*}"}}
    reason: The webhook refuses a change once this is set.
    source: *hook
    cases: [{at: spec.registrationMethod, live: address, real: internal-first}]

  - id: rke2/template-registration-method
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/RKE2ControlPlaneTemplate]
    paths: [spec.template.spec.registrationMethod]
    when: {test: was-set}
    reason: The webhook refuses a change once this is set.
    source: controlplane/api/v1beta2/rke2controlplanetemplate_webhook.go
    cases: [{at: spec.template.spec.registrationMethod, live: a, real: b}]
