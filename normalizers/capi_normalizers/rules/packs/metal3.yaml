format: 1
about: Metal3 (CAPM3). Sources are in metal3-io/cluster-api-provider-metal3 v1.13.2.
define:
  manager: &manager baremetal/metal3machine_manager.go
rules:
  - id: metal3/claimed-host
    type: filled
    kinds: [metal3.io/BareMetalHost]
    paths: ["spec.{consumerRef,image,customDeploy,userData,metaData,networkData}"]
    reason: CAPM3 writes into a host which machine has claimed it, and what to install.
    source: *manager
    cases: [{at: spec, live: {online: true, consumerRef: {name: a}}, noise: {online: true, consumerRef: {}}, real: {online: false}}]
  - id: metal3/cluster-defaults
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/Metal3Cluster]
    defaults: {spec.cloudProviderEnabled: false}
    reason: The webhook turns the cloud provider off unless Git says otherwise.
    source: internal/webhooks/v1beta2/metal3cluster_webhook.go
    cases: [{at: spec, live: &without {cloudProviderEnabled: false}, applied: *without, noise: {}, real: {cloudProviderEnabled: true}}]
  - id: metal3/remediation-defaults
    type: filled
    kinds: {infrastructure.cluster.x-k8s.io/Metal3RemediationTemplate: spec.template.spec.strategy}
    defaults: {type: Reboot, timeoutSeconds: 600, timeout: 10m0s, retryLimit: 1}
    reason: The webhook fills in these defaults.
    source: internal/webhooks/v1beta2/metal3remediationtemplate_webhook.go
    cases: [{at: spec.template.spec.strategy.retryLimit, live: 1, noise: 0, real: 2}]
  - id: metal3/zero-values
    type: omitted
    kinds: ["infrastructure.cluster.x-k8s.io/{Metal3MachineTemplate,Metal3Machine,Metal3DataTemplate,Metal3Cluster,Metal3ClusterTemplate}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and conversion adds or drops it.
    source: api/v1beta1/conversion.go
    cases: [{at: spec.nodeReuse, version: v1beta1, noise: false, real: true}]
  - id: metal3/immutable-data
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/Metal3DataTemplate]
    paths: ["spec.{metaData,networkData}.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: internal/webhooks/v1beta2/metal3datatemplate_webhook.go
    cases: [{at: "spec.metaData.strings[*]", live: {key: a, value: a}, real: {key: a, value: b}}]
  - id: metal3/editable-template
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/Metal3MachineTemplate]
    paths: ["spec.template.spec.**", spec.nodeReuse]
    when: {test: unused-by-class}
    reason: CAPM3 admits the edit, and it reaches only machines that are made later.
    source: internal/webhooks/v1beta2/metal3machinetemplate_webhook.go
    cases: [{at: spec.template.spec.image.url, live: a, real: b}]

  - id: metal3/immutable-claims
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{Metal3Data,Metal3DataClaim}"]
    paths: ["spec.{index,template,claim}.**"]
    reason: CAPM3 refuses the update.
    source: internal/webhooks/v1beta2/metal3data_webhook.go, metal3dataclaim_webhook.go
    cases: [{at: spec.template.name, live: a, real: b}]
