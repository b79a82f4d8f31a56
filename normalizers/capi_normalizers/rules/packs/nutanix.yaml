format: 1
about: Nutanix (CAPX). Sources are in nutanix-cloud-native/cluster-api-provider-nutanix v1.10.3.
define:
  template: &template [infrastructure.cluster.x-k8s.io/NutanixMachineTemplate]
  hook: &hook api/v1beta1/nutanixmachinetemplate_webhook.go
rules:
  - id: nutanix/placeholder-image
    type: filled
    kinds: *template
    paths: ["spec.template.spec.image.{name,uuid}"]
    value: [PLACEHOLDER, 00000000-0000-0000-0000-000000000000]
    reason: Under two feature gates, the webhook gives an image that is not named a placeholder.
    source: *hook
    cases: [{at: spec.template.spec.image.name, live: PLACEHOLDER, noise: "", real_live: ubuntu, real: ""}]
  - id: nutanix/machine-fields
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/NutanixMachine]
    paths: ["spec.{bootstrapRef,cluster,subnet}"]
    reason: CAPX records a machine's bootstrap data, and the cluster and subnets of its failure domain.
    source: controllers/nutanixmachine_controller.go
    cases: [{at: spec.subnet, live: [{type: name, name: a}], noise: [], real: [{type: name, name: b}]}]
  - id: nutanix/editable-template
    type: impact
    effect: deferred
    kinds: *template
    paths: ["spec.template.spec.**"]
    when: {test: unused-by-class}
    reason: CAPX admits the edit, and it reaches only machines that are made later.
    source: *hook
    cases: [{at: spec.template.spec.vcpuSockets, live: 2, real: 4}]
  - id: nutanix/immutable-domain
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/NutanixFailureDomain]
    paths: ["spec.{prismElementCluster,subnets}.**"]
    reason: The CRD refuses the update.
    source: api/v1beta1/nutanixfailuredomain_types.go
    cases: [{at: spec.prismElementCluster.name, live: a, real: b}]
