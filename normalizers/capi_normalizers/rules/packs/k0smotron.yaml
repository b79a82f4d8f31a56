format: 1
about: k0s and k0smotron. Sources are in k0sproject/k0smotron v2.1.0.
define:
  plane: &plane [controlplane.cluster.x-k8s.io/K0sControlPlane]
  hosted: &hosted [controlplane.cluster.x-k8s.io/K0smotronControlPlane]
  controller: &controller internal/controller/controlplane/k0s_controlplane_controller.go
  of-hosted: &of-hosted internal/controller/controlplane/k0smotron_controlplane_controller.go
  rollouts: &rollouts internal/controller/controlplane/helper.go, api/controlplane/v1beta2/k0s_types.go
hosted_control_planes: [controlplane.cluster.x-k8s.io/K0smotronControlPlane]
rules:
  - id: k0smotron/first-build
    type: equivalent
    comparator: first-build
    kinds: [controlplane.cluster.x-k8s.io/K0sControlPlane, "bootstrap.cluster.x-k8s.io/{K0sWorkerConfig,K0sControllerConfig}"]
    paths: [spec.version]
    when: {live: {spec.version: "${*}+k0s.0"}, unless_desired: {spec.version: "${*}+${*}"}}
    reason: The controller appends +k0s.0 to a version that names no build.
    source: *controller
    cases: [{at: spec.version, live: v1.31.4+k0s.0, noise: v1.31.4, real: v1.31.4+k0s.1},
            {at: spec.version, live: v1.31.4+k0s.1, real: v1.31.4}]
  - id: k0smotron/cluster-data
    type: filled
    kinds: {controlplane.cluster.x-k8s.io/K0sControlPlane: spec.k0sConfigSpec.k0s, controlplane.cluster.x-k8s.io/K0smotronControlPlane: spec.k0sConfig}
    paths: [spec.api.externalAddress, "spec.network.{podCIDR,serviceCIDR,clusterDomain}"]
    reason: The controller writes the endpoint and the Cluster's networks into the embedded k0s configuration.
    source: internal/controller/controlplane/util.go
    cases: [{at: spec.k0sConfigSpec.k0s.spec.api.externalAddress, live: a, noise: "", real: b}]
  - id: k0smotron/hosted-fields
    type: filled
    kinds: *hosted
    paths: ["spec.{certificateRefs,externalAddress}"]
    reason: The controller records a hosted control plane's certificates and address.
    source: *of-hosted
    cases: [{at: spec.externalAddress, live: a, noise: "", real: b}]
  - id: k0smotron/zero-values
    type: omitted
    kinds: ["controlplane.cluster.x-k8s.io/{K0sControlPlane,K0sControlPlaneTemplate,K0smotronControlPlane,K0smotronControlPlaneTemplate}", bootstrap.cluster.x-k8s.io/K0sWorkerConfigTemplate]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and conversion adds or drops it.
    source: api/bootstrap/v1beta2/k0s_types.go
    cases: [{at: spec.k0sConfigSpec, live: {args: [a]}, noise: {args: [a], preInstalledK0s: false}, real: {args: [a], preInstalledK0s: true}}]
  - id: k0smotron/upgrade-in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: [spec.version]
    when: {unless_desired: {spec.updateStrategy: "Recreate${*}"}}
    reason: Under the default strategy, k0s upgrades itself on the machines that it has.
    source: *rollouts
    cases: [{at: spec.version, live: v1.31.4+k0s.0, real: v1.32.0+k0s.0}]
  - id: k0smotron/machine-config
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.k0sConfigSpec.**"]
    reason: The control plane's machines no longer have its configuration, and may be replaced.
    source: *rollouts
    cases: [{at: spec.k0sConfigSpec.downloadURL, live: a, real: b}]
  - id: k0smotron/in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: ["spec.{k0sConfigSpec.k0s,kubeconfigSecretMetadata,updateStrategy}.**"]
    reason: No machine is compared with this.
    source: *rollouts
    cases: [{at: spec.k0sConfigSpec.k0s.spec.telemetry.enabled, live: true, real: false}]
  - id: k0smotron/hosted-in-place
    type: impact
    effect: in-place
    kinds: *hosted
    paths: [spec.version, "spec.{image,k0sConfig,controlPlaneFlags,controllerPlaneFlags,manifests,mounts,monitoring,resources,topologySpreadConstraints}.**"]
    reason: A hosted control plane has pods, and no machines.
    source: *of-hosted
    cases: [{at: spec.version, live: v1.31.4-k0s.0, real: v1.32.0-k0s.0}]
  - id: k0smotron/skipped-minor
    type: impact
    effect: refused
    kinds: ["controlplane.cluster.x-k8s.io/{K0sControlPlane,K0smotronControlPlane}"]
    paths: [spec.version]
    when: {test: skips-minor}
    reason: The upgrade skips a minor version. Go one minor version at a time.
    source: api/controlplane/v1beta2/k0s_controlplane_webhook.go, k0smotron_controlplane_webhook.go
    cases: [{at: spec.version, live: v1.31.4+k0s.0, real: v1.33.0+k0s.0}]
  - id: k0smotron/editable-template
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/RemoteMachineTemplate]
    paths: ["spec.template.spec.**"]
    when: {test: unused-by-class}
    reason: No webhook guards this template, and an edit reaches only machines that are made later.
    source: api/infrastructure/v1beta2
    cases: [{at: spec.template.spec.pool, live: a, real: b}]

  - id: k0smotron/nats-size
    type: impact
    effect: immutable
    kinds: *hosted
    paths: [spec.replicas]
    when: {desired: {spec.storage.type: nats}}
    reason: With NATS as its storage, a control plane cannot be scaled.
    source: api/k0smotron.io/v1beta2/k0smotroncluster_webhook.go
    cases: [{at: spec.replicas, both: {spec: {storage: {type: nats}}}, live: 1, real: 3}]
