format: 1
about: Proxmox (CAPMOX). Sources are in ionos-cloud/cluster-api-provider-proxmox v0.9.0. The contract rules cover its endpoint and machine template.
define:
  machine: &machine [infrastructure.cluster.x-k8s.io/ProxmoxMachine]
rules:
  - id: proxmox/machine-id
    type: filled
    kinds: *machine
    paths: [spec.virtualMachineID]
    reason: CAPMOX records the virtual machine.
    source: pkg/scope/machine.go
    cases: [{at: spec.virtualMachineID, live: 100, noise: 0, real: 101}]
  - id: proxmox/default-device
    type: filled
    kinds: *machine
    paths: ["spec.network.networkDevices[*].defaultIPv{4,6}"]
    value: true
    blanks: []
    when: {live: {.name: net0}}
    reason: If no device is the default one, the webhook makes it the first.
    source: internal/webhook/proxmoxmachine_webhook.go
    cases: [{at: "spec.network.networkDevices[*]", live: {name: net0, defaultIPv4: true}, noise: {name: net0}, real: {name: net0, defaultIPv4: false}}]
  - id: proxmox/zero-values
    type: omitted
    kinds: ["infrastructure.cluster.x-k8s.io/{ProxmoxMachine,ProxmoxMachineTemplate,ProxmoxCluster,ProxmoxClusterTemplate}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and conversion adds or drops it.
    source: api/v1alpha1/proxmoxmachine_types.go
    cases: [{at: spec.numCores, version: v1alpha1, noise: 0, real: 2}]
  - id: proxmox/in-place
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/ProxmoxCluster]
    paths: ["spec.{allowedNodes,credentialsRef,dnsServers,ipv4Config,ipv6Config,schedulerHints,zoneConfig}.**"]
    reason: This reaches only machines that are made later.
    source: internal/service/scheduler/vmscheduler.go, internal/service/vmservice
    cases: [{at: spec.dnsServers, live: [192.0.2.1], real: [192.0.2.2]}]

  - id: proxmox/immutable-tags
    type: impact
    effect: immutable
    kinds: *machine
    paths: ["spec.tags.**"]
    reason: CAPMOX refuses the update.
    source: internal/webhook/proxmoxmachine_webhook.go
    cases: [{at: spec.tags, live: [a], real: [b]}]

  - id: proxmox/immutable-template-metadata
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/ProxmoxMachineTemplate]
    paths: ["spec.template.metadata.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: internal/webhook/proxmoxmachinetemplate_webhook.go
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]
  - id: proxmox/editable-template
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/ProxmoxMachineTemplate]
    paths: ["spec.template.{spec,metadata}.**"]
    when: {releases: {infrastructure-proxmox: "<0.8.0"}}
    reason: Before v0.8.0 the edit is accepted, and reaches only machines that are made later. To roll it out, make a template with a new name and move the reference.
    source: internal/webhook/proxmoxmachinetemplate_webhook.go, which came with v0.8.0
    cases:
      - {at: spec.template.spec.memoryMiB, live: 8192, real: 16384,
         context: [{apiVersion: operator.cluster.x-k8s.io/v1alpha2, kind: InfrastructureProvider, metadata: {name: proxmox}, spec: {version: v0.7.5}}]}
