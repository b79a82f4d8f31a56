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
