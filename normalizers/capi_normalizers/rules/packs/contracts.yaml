format: 1
about: What Cluster API's contracts promise of any provider. A provider's own rule wins over these.
define:
  plane: &plane {test: {contract: {name: control-plane}}}
  any-plane: &any-plane controlplane.cluster.x-k8s.io/AcmeControlPlane
  of-planes: &of-planes The Cluster API Book, Contract rules for ControlPlane
  filled-by: &filled-by The Cluster API Book, Contract rules for InfraCluster, InfraMachine and InfraMachinePool
  of-templates: &of-templates The Cluster API Book, Updating Machine Infrastructure and Bootstrap Templates
rules:
  - id: contracts/endpoint
    type: filled
    kinds: ["*"]
    paths: ["spec.controlPlaneEndpoint.{host,port}"]
    when: {test: {contract: {name: "cluster,control-plane"}}}
    reason: A provider fills in the control plane's endpoint once it knows it.
    source: *filled-by
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeCluster, at: spec.controlPlaneEndpoint.host, live: a, noise: "", real: b}]
  - id: contracts/provider-ids
    type: filled
    kinds: ["*"]
    paths: ["spec.{providerID,providerIDList}"]
    when: {test: {contract: {name: "machine,machine-pool"}}}
    reason: A provider records the ids of the machines that it made.
    source: *filled-by
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeMachine, at: spec.providerID, live: a, noise: "", real: b}]
  - id: contracts/machine-template
    type: impact
    effect: immutable
    kinds: ["*"]
    paths: ["spec.template.spec.**"]
    when: {test: {contract: {name: machine-template}}}
    reason: Machine templates are replaced, not edited, and most providers refuse the edit. Make one with a new name and move the reference.
    source: *of-templates
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeMachineTemplate, at: spec.template.spec.size, live: a, real: b}]
  - id: contracts/bootstrap-template
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["spec.template.**"]
    when: {test: {contract: {name: bootstrap-template}}}
    reason: An edit reaches only machines that are made later. To roll it out, make a template with a new name and move the reference.
    source: *of-templates
    cases: [{kind: bootstrap.cluster.x-k8s.io/AcmeConfigTemplate, at: spec.template.spec.script, live: a, real: b}]
  - id: contracts/control-plane-version
    type: impact
    effect: rollout
    kinds: ["*"]
    paths: [spec.version, "spec.{machineTemplate.{,spec.}infrastructureRef,infrastructureTemplate,infrastructureRef}.**", "spec.{rollout.after,rolloutAfter}"]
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
