format: 1
about: The GCP provider (CAPG). Sources are in kubernetes-sigs/cluster-api-provider-gcp.
hosted_control_planes: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
rules:
  - id: gcp/zero-values
    type: omitted
    rewrite: always
    kinds:
      - infrastructure.cluster.x-k8s.io/{GCPManagedControlPlane,GCPManagedControlPlaneTemplate,GCPManagedCluster,GCPManagedClusterTemplate,GCPManagedMachinePool,GCPManagedMachinePoolTemplate}
      - infrastructure.cluster.x-k8s.io/{GCPCluster,GCPClusterTemplate,GCPMachine,GCPMachineTemplate,GCPMachinePool}
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the trip through Go types adds or drops it.
    source: cluster-api-provider-gcp exp/webhooks/gcpmanagedcontrolplane_webhook.go
    cases: [{at: spec, live: {}, noise: {enableAutopilot: false}, real: {enableAutopilot: true}}]
  - id: gcp/list-keys
    type: keyed
    keys: [[name], [cidr_block]]
    kinds:
      infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster,GCPManagedControlPlane}: spec
      infrastructure.cluster.x-k8s.io/{GCPClusterTemplate,GCPManagedClusterTemplate,GCPManagedControlPlaneTemplate}: spec.template.spec
    paths: [network.subnets, network.firewall.firewallRules, master_authorized_networks_config.cidr_blocks]
    reason: GCP knows subnets and firewall rules by name, and authorized networks by range.
    source: cluster-api-provider-gcp api/v1beta1/types.go
    cases: [{at: spec.network.subnets, live: [{name: a}, {name: b}], noise: [{name: b}, {name: a}], real: [{name: b}]}]
  - id: gcp/cluster-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPManagedControlPlane,GCPCluster,GCPManagedCluster}"]
    paths: ["spec.{controlPlaneEndpoint,endpoint}.{host,port}", spec.clusterName]
    reason: CAPG derives the GKE cluster's name, and writes the address of the API server.
    source: cluster-api-provider-gcp cloud/scope/cluster.go, managedcluster.go
    cases: [{at: spec.clusterName, live: fleet-example, noise: "", real: other}]
  - id: gcp/instances
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPManagedMachinePool,GCPMachinePool,GCPMachine}"]
    paths: ["spec.{providerID,providerIDList}"]
    reason: CAPG records the instances.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.providerIDList, live: [a], noise: [], real: [b]}]
  - id: gcp/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPMachineTemplate,GCPClusterTemplate,GCPManagedClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-gcp, the templates' webhooks
    cases: [{at: spec.template.spec.instanceType, live: a, real: b}]
  - id: gcp/gke-upgrade
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{version,controlPlaneVersion}"]
    reason: GKE upgrades its control plane, which has no machines of yours.
    source: cluster-api-provider-gcp cloud/services/container/clusters/reconcile.go
    cases: [{at: spec.version, live: v1.33.4, real: v1.33.6}]
  - id: gcp/gke-immutable-fields
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{clusterName,project,location,enableAutopilot}"]
    reason: CAPG refuses the update. This needs another cluster.
    source: cluster-api-provider-gcp exp/webhooks/gcpmanagedcontrolplane_webhook.go
    cases: [{at: spec.location, live: a, real: b}]
  - id: gcp/immutable-fields
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster,GCPManagedMachinePool}"]
    paths: ["spec.{project,region,credentialsRef}.**", "spec.{instanceType,nodePoolName,machineType,diskSizeGb,diskType,localSsdCount,management,maxPodsPerNode,nodeSecurity}.**"]
    reason: CAPG refuses the update. This needs another cluster or pool.
    source: cluster-api-provider-gcp webhooks/gcpcluster_webhook.go, exp/webhooks
    cases: [{at: spec.region, live: europe-west1, real: europe-west4}]
  - id: gcp/pool-bounds
    type: impact
    effect: scale
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: ["spec.scaling.**"]
    reason: The pool's bounds change.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.scaling.maxCount, live: 3, real: 5}]
  - id: gcp/labels
    type: impact
    effect: deferred
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster}"]
    paths: ["spec.additionalLabels.**"]
    reason: This reaches only resources that are made later.
    source: cluster-api-provider-gcp cloud/scope/cluster.go
    cases: [{at: spec.additionalLabels.team, live: a, real: b}]

  - id: gcp/autopilot-upgrade
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{version,controlPlaneVersion,releaseChannel}"]
    when: {desired: {spec.enableAutopilot: true}}
    may_roll: true
    reason: Under Autopilot, GKE may go on to replace the nodes.
    source: cluster-api-provider-gcp cloud/services/container/clusters/reconcile.go
    cases: [{at: spec.version, both: {spec: {enableAutopilot: true}}, live: v1.32.4, real: v1.33.1}]

  - id: gcp/immutable-template-metadata
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPClusterTemplate,GCPManagedClusterTemplate}"]
    paths: ["spec.template.metadata.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-gcp webhooks, exp/webhooks
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]

  - id: gcp/editable-template
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPMachineTemplate]
    paths: ["spec.template.spec.{additionalLabels,additionalNetworkTags,providerID}.**"]
    reason: CAPG admits this edit, and it reaches only machines that are made later.
    source: cluster-api-provider-gcp webhooks/gcpmachinetemplate_webhook.go
    cases: [{at: spec.template.spec.additionalLabels.team, live: a, real: b}]

  - id: gcp/immutable-load-balancer
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/GCPCluster]
    paths: ["spec.loadBalancer.**"]
    reason: CAPG refuses the update. This needs another cluster.
    source: cluster-api-provider-gcp webhooks/gcpcluster_webhook.go
    cases: [{at: spec.loadBalancer.loadBalancerType, live: a, real: b}]

  - id: gcp/made-once
    type: impact
    effect: deferred
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster}"]
    paths: ["spec.{controlPlaneEndpoint,failureDomains,network,resourceManagerTags}.**"]
    reason: CAPG reads this when it creates a resource, so those that exist keep what they have.
    source: cluster-api-provider-gcp cloud/services/compute
    cases: [{at: spec.network.name, live: a, real: b}]

  - id: gcp/cluster-in-place
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster}"]
    paths: ["spec.{serviceEndpoints,network.firewall}.**"]
    reason: This changes the cluster's own resources, or how CAPG reaches Google Cloud.
    source: cluster-api-provider-gcp cloud/scope
    cases: [{at: spec.serviceEndpoints.compute, live: a, real: b}]

  - id: gcp/gke-load-balancer
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedCluster]
    paths: ["spec.loadBalancer.**"]
    reason: GKE has its own load balancer, so nothing reads this.
    source: cluster-api-provider-gcp cloud/scope/managedcluster.go
    cases: [{at: spec.loadBalancer.loadBalancerType, live: a, real: b}]

  - id: gcp/gke-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{releaseChannel,loggingService,monitoringService,master_authorized_networks_config,endpoint,machineTemplate}.**"]
    reason: GKE updates its control plane, and no machine is replaced.
    source: cluster-api-provider-gcp cloud/services/container/clusters/reconcile.go
    cases: [{at: spec.releaseChannel, live: a, real: b}]

  - id: gcp/gke-made-once
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{binaryAuthorization,clusterNetwork,clusterSecurity,description,enableIdentityService}.**"]
    reason: CAPG reads this only when it creates the cluster, so the one that exists keeps what it has.
    source: cluster-api-provider-gcp cloud/services/container/clusters/reconcile.go
    cases: [{at: spec.description, live: a, real: b}]

  - id: gcp/autopilot-services
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{loggingService,monitoringService}"]
    when: {desired: {spec.enableAutopilot: true}, test: {unlike: {pattern: "^"}}}
    reason: This cannot be set under Autopilot.
    source: cluster-api-provider-gcp exp/webhooks/gcpmanagedcontrolplane_webhook.go
    cases: [{at: spec.loggingService, both: {spec: {enableAutopilot: true}}, real: none}]

  - id: gcp/gke-template-immutable
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPManagedControlPlaneTemplate,GCPManagedMachinePoolTemplate}"]
    paths:
      - "spec.template.spec.{project,location,enableAutopilot,instanceType,nodePoolName,machineType,diskSizeGb,diskType,localSsdCount}"
      - "spec.template.spec.{management,maxPodsPerNode,nodeSecurity,nodeNetwork.podRange*,nodeNetwork.createPodRange}.**"
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-gcp exp/webhooks
    cases: [{at: spec.template.spec.project, live: a, real: b}]

  - id: gcp/pool-immutable-network
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: ["spec.nodeNetwork.{podRangeName,createPodRange,podRangeCidrBlock}"]
    reason: CAPG refuses the update. Make a pool with a new name.
    source: cluster-api-provider-gcp exp/webhooks/gcpmanagedmachinepool_webhook.go
    cases: [{at: spec.nodeNetwork.podRangeName, live: a, real: b}]

  - id: gcp/pool-rollout
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: ["spec.{imageType,linuxNodeConfig,additionalLabels}.**"]
    may_roll: true
    reason: GKE may make the pool's nodes anew.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.imageType, live: a, real: b}]

  - id: gcp/pool-zones
    type: impact
    effect: scale
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: ["spec.nodeLocations.**"]
    reason: The pool gains or loses the machines of a zone.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.nodeLocations, live: [a], real: [b]}]

  - id: gcp/pool-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: ["spec.{kubernetesLabels,kubernetesTaints,nodeNetwork.tags}.**"]
    reason: GKE updates the nodes as they stand.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.kubernetesLabels.tier, live: a, real: b}]

  - id: gcp/pool-made-once
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedMachinePool]
    paths: [spec.diskSizeGB]
    reason: CAPG reads this only when it creates the pool. Make a pool with a new name.
    source: cluster-api-provider-gcp cloud/services/container/nodepools/reconcile.go
    cases: [{at: spec.diskSizeGB, live: 50, real: 100}]

  - id: gcp/instance-group
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPMachinePool]
    paths:
      - "spec.{additionalDisks,additionalLabels,additionalMetadata,additionalNetworkTags,confidentialCompute,guestAccelerators,image,imageFamily}.**"
      - "spec.{instanceType,ipForwarding,onHostMaintenance,preemptible,provisioningModel,publicIP,resourceManagerTags,rootDevice*}.**"
      - "spec.{rootDiskEncryptionKey,serviceAccounts,shieldedInstanceConfig,subnet}.**"
    reason: The group gets a new instance template, and the instances that exist stay until you replace them.
    source: cluster-api-provider-gcp cloud/services/compute/instancegroupmanagers
    cases: [{at: spec.instanceType, live: a, real: b}]

  - id: gcp/immutable-machine
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/GCPMachine]
    paths: ["spec.**"]
    reason: CAPG refuses the update. Make a machine with a new name.
    source: cluster-api-provider-gcp webhooks/gcpmachine_webhook.go
    cases: [{at: spec.instanceType, live: a, real: b}]

  - id: gcp/machine-labels
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/GCPMachine]
    paths: ["spec.{additionalLabels,additionalNetworkTags,providerID}.**"]
    reason: CAPG admits this edit, and does not update an instance that exists.
    source: cluster-api-provider-gcp webhooks/gcpmachine_webhook.go
    cases: [{at: spec.additionalLabels.team, live: a, real: b}]
