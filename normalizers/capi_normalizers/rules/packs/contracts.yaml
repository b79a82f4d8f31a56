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
    effect: deferred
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

  - id: contracts/machine-template-metadata
    type: impact
    effect: deferred
    kinds: ["*"]
    paths: ["spec.template.metadata.**"]
    when: {test: {contract: {name: machine-template}}}
    reason: An edit reaches only machines that are made later.
    source: *of-templates
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeMachineTemplate, at: spec.template.metadata.labels.tier, live: a, real: b}]

  - id: contracts/template-of-class
    type: impact
    effect: rollout
    kinds: ["*"]
    paths: ["spec.template.**"]
    when: {test: {contract: {name: class-template}}}
    may_roll: true
    reason: A ClusterClass that uses this template passes the edit on to each of its Clusters, and that may replace machines.
    source: The Cluster API Book, Changing a ClusterClass
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeClusterTemplate, at: spec.template.spec.zone, live: a, real: b}]

  - id: contracts/remediation-template
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["spec.template.**"]
    when: {test: {contract: {name: remediation-template}}}
    reason: This changes how an unhealthy machine is repaired from now on.
    source: The Cluster API Book, Healthchecking
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeRemediationTemplate, at: spec.template.spec.strategy, live: a, real: b}]

  - id: contracts/pool-instances
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["spec.{providerID,providerIDList}.**"]
    when: {test: {contract: {name: machine-pool}}}
    reason: The provider writes this again from the instances that it finds.
    source: *filled-by
    cases: [{kind: infrastructure.cluster.x-k8s.io/AcmeMachinePool, at: spec.providerID, live: a, real: b}]

  - id: contracts/reference-version
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["spec.{machineTemplate.{,spec.}infrastructureRef,infrastructureTemplate,infrastructureRef}.apiVersion"]
    when: {test: same-group}
    reason: A machine is compared with its template's group, kind and name, and not with its API version.
    source: MatchesTemplateClonedFrom in the Talos v0.5.12, RKE2 v0.25.0 and k3s v0.3.1 control planes
    cases: [{kind: *any-plane, at: spec.infrastructureTemplate.apiVersion, live: a.io/v1, real: a.io/v2}]
