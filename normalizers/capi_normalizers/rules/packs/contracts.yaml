format: 1
about: What Cluster API's contracts promise of any provider. A provider's own rule wins over these.
define:
  plane: &plane {test: {contract: {name: control-plane}}}
  any-plane: &any-plane controlplane.cluster.x-k8s.io/AcmeControlPlane
  of-planes: &of-planes The Cluster API Book, Contract rules for ControlPlane
rules:
  - id: contracts/control-plane-version
    type: impact
    effect: rollout
    replicas: spec.replicas
    kinds: ["*"]
    paths: [spec.version, "spec.{machineTemplate.{,spec.}infrastructureRef,infrastructureTemplate,infrastructureRef}.**", spec.rollout.after]
    when: *plane
    reason: The control plane is upgraded or remade, which replaces its machines if it has any.
    source: *of-planes
    cases: [{kind: *any-plane, at: spec.version, live: v1.32.4, real: v1.33.1}]
  - id: contracts/control-plane-scale
    type: impact
    effect: scale
    kinds: ["*"]
    paths: [spec.replicas]
    when: *plane
    reason: Control plane instances are added or removed.
    source: *of-planes
    cases: [{kind: *any-plane, at: spec.replicas, live: 1, real: 3}]
  - id: contracts/control-plane-in-place
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["spec.machineTemplate.{metadata,node*Timeout,readinessGates,taints,spec.{deletion,readinessGates,taints}}.**"]
    when: *plane
    reason: A control plane passes this on to its machines without replacing them.
    source: *of-planes
    cases: [{kind: *any-plane, at: spec.machineTemplate.nodeDrainTimeout, live: 1m, real: 2m}]
