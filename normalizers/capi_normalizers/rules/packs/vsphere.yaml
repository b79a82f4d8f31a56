format: 1
about: The vSphere provider (CAPV). Sources are in kubernetes-sigs/cluster-api-provider-vsphere.
define:
  machines: &machines
    infrastructure.cluster.x-k8s.io/VSphereMachine: spec
    infrastructure.cluster.x-k8s.io/VSphereMachineTemplate: spec.template.spec
  types: &types cluster-api-provider-vsphere api/govmomi/v1beta1/vspheremachine_types.go
rules:
  - id: vsphere/zero-values
    type: omitted
    rewrite: always
    kinds: ["infrastructure.cluster.x-k8s.io/{VSphereMachine,VSphereMachineTemplate,VSphereCluster,VSphereClusterTemplate,VSphereClusterIdentity,VSphereDeploymentZone,VSphereFailureDomain}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and conversion adds or drops it.
    source: cluster-api-provider-vsphere api/govmomi/v1beta1/types.go
    cases: [{at: "spec.network.devices[*]", version: v1beta1, live: {networkName: a}, noise: {networkName: a, dhcp4: false}, real: {networkName: a, dhcp4: true}}]
  - id: vsphere/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *machines
    paths: [guestSoftPowerOffTimeout]
    reason: A duration comes back in Go's spelling.
    source: *types
    cases: [{at: spec.guestSoftPowerOffTimeout, version: v1beta1, live: 5m0s, noise: 5m, real: 5s}]
  - id: vsphere/v1beta2-seconds
    type: moved
    between: [v1beta1, v1beta2]
    convert: seconds
    kinds: *machines
    paths: [{old: guestSoftPowerOffTimeout, new: guestSoftPowerOffTimeoutSeconds}]
    reason: v1beta2 holds this timeout as seconds.
    source: *types
    cases: [{at: spec, live: {guestSoftPowerOffTimeoutSeconds: 300}, noise: {guestSoftPowerOffTimeout: 5m}, real: {guestSoftPowerOffTimeout: 5s}}]
  - id: vsphere/cluster-modules
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/VSphereCluster]
    paths: [spec.clusterModules]
    reason: With the NodeAntiAffinity gate, CAPV keeps its cluster modules here.
    source: cluster-api-provider-vsphere controllers/clustermodule_reconciler.go
    cases: [{at: spec, live: {clusterModules: [{moduleUUID: a}]}, noise: {clusterModules: []}, real: {disableClusterModule: true}}]
  - id: vsphere/machine-id
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/VSphereMachine]
    paths: [spec.providerID]
    reason: CAPV records the machine.
    source: cluster-api-provider-vsphere pkg/services/vimmachine.go
    cases: [{at: spec.providerID, live: a, noise: "", real: b}]
  - id: vsphere/webhook-defaults
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{VSphereMachine,VSphereDeploymentZone}"]
    paths: [spec.datacenter, spec.controlPlane]
    value: ["*", true]
    reason: CAPV defaults to any datacenter, and lets a zone hold control plane machines.
    source: cluster-api-provider-vsphere internal/webhooks/vspheremachine.go, vspheredeploymentzone.go
    cases: [{at: spec.datacenter, live: "*", noise: "", real: dc1}]
  - id: vsphere/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{VSphereMachineTemplate,VSphereClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-vsphere internal/webhooks/vspheremachinetemplate.go
    cases: [{at: spec.template.spec.numCPUs, live: 2, real: 4}]
  - id: vsphere/disk-order
    type: keyed
    order: kept
    kinds: {infrastructure.cluster.x-k8s.io/VSphereMachineTemplate: spec.template.spec, infrastructure.cluster.x-k8s.io/VSphereMachine: spec}
    paths: [dataDisks]
    reason: Data disks get their unit numbers in order.
    source: cluster-api-provider-vsphere pkg/services/govmomi/vcenter/clone.go
    cases: [{at: spec.template.spec.dataDisks, live: [{name: a}, {name: b}], real: [{name: b}, {name: a}]}]
  - id: vsphere/access
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/VSphereCluster]
    paths: ["spec.{identityRef,thumbprint}.**"]
    reason: This changes only how CAPV reaches vCenter.
    source: cluster-api-provider-vsphere controllers/vspherecluster_reconciler.go
    cases: [{at: spec.thumbprint, live: a, real: b}]

  - id: vsphere/immutable-whole
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{VSphereMachine,VSphereVM,VSphereFailureDomain}"]
    paths: ["spec.**"]
    reason: CAPV refuses the update. Make an object with a new name.
    source: cluster-api-provider-vsphere internal/webhooks/vspheremachine.go, vspherevm.go, vspherefailuredomain.go
    cases: [{at: spec.datastore, live: a, real: b}]

  - id: vsphere/machine-editable
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{VSphereMachine,VSphereVM}"]
    paths: ["spec.{providerID,powerOffMode,guestSoftPowerOffTimeout*,network.devices,bootstrapRef,biosUUID}.**"]
    reason: CAPV admits this edit, and replaces no machine.
    source: cluster-api-provider-vsphere internal/webhooks/vspheremachine.go, vspherevm.go
    cases: [{at: spec.powerOffMode, live: a, real: b}]
