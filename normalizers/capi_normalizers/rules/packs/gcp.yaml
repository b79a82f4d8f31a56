format: 1
about: The GCP provider (CAPG). Sources are in kubernetes-sigs/cluster-api-provider-gcp.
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
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/GCPManagedControlPlane]
    paths: ["spec.{version,controlPlaneVersion}"]
    reason: GKE upgrades its control plane, unless only the spelling differs.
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
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{GCPCluster,GCPManagedCluster}"]
    paths: ["spec.additionalLabels.**"]
    reason: This reaches only resources that are made later.
    source: cluster-api-provider-gcp cloud/scope/cluster.go
    cases: [{at: spec.additionalLabels.team, live: a, real: b}]
