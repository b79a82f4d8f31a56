format: 1
about: The Hetzner provider (CAPH). Sources are in syself/cluster-api-provider-hetzner v1.1.8. The contract rules cover its endpoint and machine templates.
rules:
  - id: hetzner/zero-values
    type: omitted
    kinds: ["infrastructure.cluster.x-k8s.io/{HetznerCluster,HetznerClusterTemplate,HCloudMachine,HCloudMachineTemplate,HetznerBareMetalMachineTemplate,HetznerBareMetalHost}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the defaulting webhook adds or drops it.
    source: api/v1beta1/types.go
    cases: [{at: spec.controlPlaneLoadBalancer, live: {region: fsn1}, noise: {region: fsn1, extraServices: []}, real: {region: fsn1, enabled: false}}]
  - id: hetzner/public-network
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/HCloudMachine]
    paths: ["spec.publicNetwork.enableIPv{4,6}"]
    value: true
    blanks: []
    reason: A machine that states no public network gets both address families.
    source: api/v1beta1/hcloudmachine_webhook.go
    cases: [{at: spec.publicNetwork, live: {enableIPv4: true}, noise: null, real: {enableIPv4: false}}]
  - id: hetzner/claimed-host
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/HetznerBareMetalHost]
    paths: [spec.consumerRef, spec.status]
    reason: CAPH records in a host's spec which machine has claimed it, and the host's whole status.
    source: pkg/services/baremetal/baremetal/baremetal.go
    cases: [{at: spec, live: {serverID: 1, status: {ipv4: 192.0.2.1}}, noise: {serverID: 1, status: {}}, real: {serverID: 2}}]
  - id: hetzner/immutable-fields
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{HetznerCluster,HetznerClusterTemplate,HetznerBareMetalHost}"]
    paths: ["spec.{hcloudNetwork,template}.**", "spec.controlPlaneLoadBalancer.{enabled,port,region}", spec.serverID]
    reason: CAPH refuses the update.
    source: api/v1beta1/hetznercluster_webhook.go, hetznerclustertemplate_webhook.go, hetznerbaremetalhost_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.port, live: 6443, real: 443}]
  - id: hetzner/in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/HetznerCluster]
    paths: ["spec.{hcloudPlacementGroups,hetznerSecretRef,sshKeys}.**", "spec.controlPlaneLoadBalancer.{algorithm,type,name,extraServices}.**"]
    reason: This changes the cluster's own resources or reaches only later machines.
    source: controllers/hetznercluster_controller.go
    cases: [{at: spec.controlPlaneLoadBalancer.type, live: lb11, real: lb21}]

  - id: hetzner/proxy-protocol
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/HetznerCluster]
    paths: [spec.controlPlaneLoadBalancer.enableProxyProtocol]
    when: {test: turned-off}
    reason: The proxy protocol cannot be switched off once it is on.
    source: api/v1beta1/hetznercluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.enableProxyProtocol, live: true, real: false}]

  - id: hetzner/immutable-machine
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{HetznerBareMetalMachine,HCloudMachine}"]
    paths: ["spec.{installImage,sshSpec,hostSelector,type,imageName,imageURL,imageURLCommand,sshKeys,placementGroupName}.**"]
    reason: CAPH refuses the update. Make a machine with a new name.
    source: api/v1beta1/hetznerbaremetalmachine_validation.go, hcloudmachine_validation.go
    cases: [{at: spec.installImage.postInstallScript, live: a, real: b}]

  - id: hetzner/immutable-provider-id
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/HetznerBareMetalMachine]
    paths: [spec.providerID]
    when: {test: was-set}
    reason: CAPH refuses a change once this is set.
    source: api/v1beta1/hetznerbaremetalmachine_validation.go
    cases: [{at: spec.providerID, live: a, real: b}]

  - id: hetzner/immutable-template-metadata
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{HCloudMachineTemplate,HetznerBareMetalMachineTemplate}"]
    paths: ["spec.template.metadata.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: api/v1beta1/hcloudmachinetemplate_webhook.go
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]

  - id: hetzner/load-balancer
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/HetznerCluster]
    paths: ["spec.{controlPlaneLoadBalancer.{healthCheck,targetAddressFamily},skipCreatingHetznerSecretInWorkloadCluster}.**"]
    reason: This changes the cluster's own resources.
    source: controllers/hetznercluster_controller.go
    cases: [{at: spec.controlPlaneLoadBalancer.targetAddressFamily, live: a, real: b}]

  - id: hetzner/other-network-zone
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/HetznerCluster]
    paths: ["spec.controlPlaneRegions.**"]
    when:
      live: {spec.hcloudNetwork.enabled: true, "spec.controlPlaneRegions[0]": [fsn1, nbg1, hel1]}
      desired: {"spec.controlPlaneRegions[*]": [ash, hil, sin]}
    reason: With a private network, the regions must stay in the network's zone.
    source: api/v1beta1/hetznercluster_webhook.go
    cases: [{at: spec.controlPlaneRegions, both: {spec: {hcloudNetwork: {enabled: true}}}, live: [fsn1], real: [ash]}]

  - id: hetzner/wipe-disk
    type: impact
    effect: delete
    kinds: [infrastructure.cluster.x-k8s.io/HetznerBareMetalHost]
    paths: ['metadata.annotations["capi.syself.com/wipe-disk"]']
    when: {desired: {'metadata.annotations["capi.syself.com/wipe-disk"]': "${*}"}}
    reason: This orders CAPH to erase the disks when it next provisions the host. It removes the annotation once it has, so take it out of Git then.
    source: pkg/services/baremetal/host/host.go
    cases: [{at: metadata.annotations, live: {a: b}, real: {a: b, capi.syself.com/wipe-disk: all}}]
