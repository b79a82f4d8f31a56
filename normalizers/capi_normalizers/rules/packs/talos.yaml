format: 1
about: Talos. Sources are in siderolabs/cluster-api-control-plane-provider-talos v0.5.12 and cluster-api-bootstrap-provider-talos v0.6.12.
define:
  plane: &plane [controlplane.cluster.x-k8s.io/TalosControlPlane]
  hook: &hook api/v1alpha3/taloscontrolplane_webhook.go
  rollouts: &rollouts controllers/controlplane.go, MachinesNeedingRollout
rules:
  - id: talos/version-prefix
    type: equivalent
    comparator: version-prefix
    rewrite: always
    kinds: *plane
    paths: [spec.version]
    reason: The webhook puts a v before the version.
    source: *hook
    cases: [{at: spec.version, live: v1.31.4, noise: 1.31.4, real: 1.31.5}]
  - id: talos/defaults
    type: filled
    kinds: *plane
    defaults: {spec.replicas: 1, spec.rolloutStrategy.type: RollingUpdate, spec.rolloutStrategy.rollingUpdate.maxSurge: 1}
    reason: The webhook fills in these defaults.
    source: *hook
    cases: [{at: spec, live: &one {replicas: 1}, applied: *one, noise: {}, real_live: &three {replicas: 3}, real_applied: *three, real: {}}]
  - id: talos/machine-config
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.controlPlaneConfig.controlplane.**"]
    reason: The control plane's machines no longer have its configuration, and are replaced.
    source: *rollouts
    cases: [{at: spec.controlPlaneConfig.controlplane.talosVersion, live: v1.9, real: v1.10}]
  - id: talos/in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: ["spec.rolloutStrategy.rollingUpdate.**", "spec.controlPlaneConfig.init.**"]
    reason: No machine is compared with this.
    source: *rollouts
    cases: [{at: spec.rolloutStrategy.rollingUpdate.maxSurge, live: 1, real: 0}]
  - id: talos/immutable-config
    type: impact
    effect: immutable
    kinds: {bootstrap.cluster.x-k8s.io/TalosConfigTemplate: spec.template.spec, bootstrap.cluster.x-k8s.io/TalosConfig: spec}
    paths: ["**"]
    reason: The configuration is immutable, so the sync will be refused. Make one with a new name and move the reference.
    source: api/v1alpha3/talosconfigtemplate_webhook.go, talosconfig_webhook.go
    cases: [{at: spec.template.spec.talosVersion, live: v1.9, real: v1.10}]

  - id: talos/on-delete
    type: impact
    effect: deferred
    kinds: *plane
    paths: [spec.version, "spec.{infrastructureTemplate,controlPlaneConfig.controlplane}.**"]
    when: {desired: {spec.rolloutStrategy.type: OnDelete}}
    reason: The strategy is OnDelete, so each machine stays as it is until someone deletes it.
    source: *rollouts
    cases: [{at: spec.version, both: {spec: {rolloutStrategy: {type: OnDelete}}}, live: v1.33.4, real: v1.34.1}]

  - id: talos/on-delete-ended
    type: impact
    effect: rollout
    kinds: *plane
    paths: [spec.rolloutStrategy.type]
    when: {live: {.type: OnDelete}}
    may_roll: true
    reason: It may roll. Each machine that OnDelete has kept out of date is replaced.
    source: *rollouts
    cases: [{at: spec.rolloutStrategy.type, live: OnDelete, real: RollingUpdate}]

  - id: talos/strategy
    type: impact
    effect: in-place
    kinds: *plane
    paths: [spec.rolloutStrategy.type]
    reason: No machine is compared with this.
    source: *rollouts
    cases: [{at: spec.rolloutStrategy.type, live: RollingUpdate, real: OnDelete}]
