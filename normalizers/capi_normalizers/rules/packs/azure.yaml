format: 1
about: The Azure provider (CAPZ). Sources are in kubernetes-sigs/cluster-api-provider-azure.
define:
  networks: &networks
    infrastructure.cluster.x-k8s.io/AzureCluster: spec.networkSpec
    infrastructure.cluster.x-k8s.io/AzureClusterTemplate: spec.template.spec.networkSpec
  cluster: &cluster {infrastructure.cluster.x-k8s.io/AzureCluster: spec.networkSpec}
  aks: &aks
    infrastructure.cluster.x-k8s.io/AzureManagedControlPlane: spec
    infrastructure.cluster.x-k8s.io/AzureManagedControlPlaneTemplate: spec.template.spec
  pools: &pools
    infrastructure.cluster.x-k8s.io/AzureManagedMachinePool: spec
    infrastructure.cluster.x-k8s.io/AzureManagedMachinePoolTemplate: spec.template.spec
  machines: &machines
    infrastructure.cluster.x-k8s.io/AzureMachine: spec
    infrastructure.cluster.x-k8s.io/AzureMachineTemplate: spec.template.spec
    infrastructure.cluster.x-k8s.io/AzureMachinePool: spec.template
  stock: &stock {protocol: Tcp, direction: Inbound, source: "*", sourcePorts: "*", destination: "*"}
  ssh: &ssh {<<: *stock, name: allow_ssh, description: Allow SSH, priority: 2200, destinationPorts: "22"}
  rules: &rules
    - *ssh
    - {<<: *stock, name: allow_apiserver, description: Allow K8s API Server, priority: 2201, destinationPorts: "${spec.controlPlaneEndpoint.port:-6443}"}
  cluster-defaults: &cluster-defaults cluster-api-provider-azure internal/api/v1beta1/azurecluster_default.go
  machine-defaults: &machine-defaults cluster-api-provider-azure internal/api/v1beta1/azuremachine_default.go
  aks-hook: &aks-hook cluster-api-provider-azure internal/webhooks/azuremanagedcontrolplane_webhook.go
hosted_control_planes: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane, infrastructure.cluster.x-k8s.io/AzureASOManagedControlPlane]
rules:
  - id: azure/zero-values
    type: omitted
    rewrite: always
    kinds:
      - infrastructure.cluster.x-k8s.io/{AzureMachine,AzureMachineTemplate,AzureMachinePool,AzureCluster,AzureClusterTemplate,AzureClusterIdentity}
      - infrastructure.cluster.x-k8s.io/{AzureManagedCluster,AzureManagedClusterTemplate,AzureManagedControlPlane,AzureManagedControlPlaneTemplate,AzureManagedMachinePool,AzureManagedMachinePoolTemplate}
      - infrastructure.cluster.x-k8s.io/{AzureASOManagedCluster,AzureASOManagedClusterTemplate,AzureASOManagedControlPlane,AzureASOManagedControlPlaneTemplate,AzureASOManagedMachinePool,AzureASOManagedMachinePoolTemplate}
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and CAPZ's trip through its Go types adds or drops it.
    source: cluster-api-provider-azure#5815
    cases: [{at: spec, live: {}, noise: {allocatePublicIP: false}, real: {acceleratedNetworking: false}}]
  - id: azure/list-keys
    type: keyed
    keys: [[name], [remoteVnetName]]
    kinds: *networks
    paths: [subnets, "subnets[*].securityGroup.securityRules", "{apiServerLB,nodeOutboundLB,controlPlaneOutboundLB}.frontendIPs", additionalAPIServerLBPorts, vnet.peerings]
    reason: Azure knows these items by name, also where the CRD declares no key.
    source: cluster-api-provider-azure#2659
    cases: [{at: spec.networkSpec.vnet.peerings, live: [{remoteVnetName: a}, {remoteVnetName: b}],
             noise: [{remoteVnetName: b}, {remoteVnetName: a}], real: [{remoteVnetName: b}]}]
  - id: azure/stock-security-rules
    type: added
    kinds: *cluster
    paths: ["subnets[role=control-plane].securityGroup.securityRules[*]"]
    items: *rules
    unique: [destinationPorts]
    reason: CAPZ opens SSH and the API server on the control plane subnet, unless Git has a rule for that port.
    source: cluster-api-provider-azure#5525, azure/scope/cluster.go
    cases:
      - {at: "spec.networkSpec.subnets[*]", live: {name: a, role: control-plane, securityGroup: {securityRules: [*ssh]}},
         noise: {name: a, role: control-plane, securityGroup: {securityRules: []}},
         real_live: {name: a, role: node, securityGroup: {securityRules: [*ssh]}}, real: {name: a, role: node, securityGroup: {securityRules: []}}}
      - {at: "spec.networkSpec.subnets[*]", real: {name: a, role: control-plane, securityGroup: {securityRules: []}},
         live: {name: a, role: control-plane, securityGroup: {securityRules: [{<<: *ssh, destinationPorts: "3389"}]}}}
  - id: azure/stock-security-rules-shared-subnet
    type: added
    kinds: *cluster
    paths: ["subnets[role=cluster].securityGroup.securityRules[*]"]
    items: *rules
    unique: [destinationPorts]
    when: {unless_desired: {"spec.networkSpec.subnets[*].role": control-plane}}
    reason: With no control plane subnet, CAPZ opens SSH and the API server on the cluster subnet.
    source: cluster-api-provider-azure#5525, azure/scope/cluster.go
    cases:
      - {at: "spec.networkSpec.subnets[*]", live: {name: a, role: cluster, securityGroup: {securityRules: [*ssh]}},
         noise: {name: a, role: cluster, securityGroup: {securityRules: []}},
         real_live: {name: a, role: cluster, securityGroup: {securityRules: [&own {name: mine, destinationPorts: "22"}, *ssh]}},
         real: {name: a, role: cluster, securityGroup: {securityRules: [*own]}}}
  - id: azure/stock-subnets
    type: added
    kinds: *cluster
    paths: ["subnets[*]"]
    items: [{name: "${metadata.name}-controlplane-subnet", role: control-plane}, {name: "${metadata.name}-node-subnet", role: node}]
    unique: [role]
    when: {unless_desired: {"spec.networkSpec.subnets[*].role": cluster}}
    reason: CAPZ appends a subnet for each role that Git leaves out.
    source: *cluster-defaults
    cases: [{at: spec.networkSpec.subnets, live: [&cp {name: a, role: control-plane}, &node {name: example-node-subnet, role: node}], noise: [*cp],
             real_live: [{name: a, role: node}, *node], real: [{name: a, role: node}]}]
  - id: azure/template-subnets
    type: added
    kinds: {infrastructure.cluster.x-k8s.io/AzureClusterTemplate: spec.template.spec.networkSpec}
    paths: ["subnets[*]"]
    items: [{role: control-plane}, {role: node}]
    unique: [role]
    when: {unless_desired: {"spec.template.spec.networkSpec.subnets[*].role": cluster}}
    reason: CAPZ appends a subnet for each role that a template leaves out.
    source: cluster-api-provider-azure internal/api/v1beta1/azureclustertemplate_default.go
    cases: [{at: spec.template.spec.networkSpec.subnets, live: [*cp, {name: "", role: node}], noise: [*cp],
             real_live: [*cp, {name: b, role: control-plane}], real: [*cp]}]
  - id: azure/internal-frontend
    type: added
    kinds: *cluster
    paths: ["apiServerLB.frontendIPs[*]"]
    items: [{name: "${..name}-frontEnd-internal-ip", privateIP: 10.0.0.100}]
    when: {unless_desired: {"spec.networkSpec.apiServerLB.frontendIPs[*].privateIP": "${*}"}}
    reason: With the APIServerILB gate, CAPZ appends a private frontend if Git has none.
    source: *cluster-defaults
    cases: [{at: spec.networkSpec.apiServerLB, live: {name: lb, frontendIPs: [{name: a}, {name: lb-frontEnd-internal-ip, privateIP: 10.0.0.100}]},
             noise: {frontendIPs: [{name: a}]}, real_live: {name: lb, frontendIPs: [{name: a}, {name: b, privateIP: 10.0.0.100}]}, real: {frontendIPs: [{name: a}]}}]
  - id: azure/network-fields
    type: filled
    kinds: *networks
    paths:
      - subnets[*].{id,cidrBlocks,securityGroup.id,securityGroup.name,routeTable.id,routeTable.name,natGateway.id,natGateway.name,natGateway.ip.name}
      - vnet.{id,name,resourceGroup,cidrBlocks,peerings[*].resourceGroup}
      - "{apiServerLB,nodeOutboundLB,controlPlaneOutboundLB}.{id,name,type,sku,backendPool.name,frontendIPs}"
      - apiServerLB.frontendIPs[*].publicIP.dnsName
    reason: CAPZ fills in names and ranges, and writes Azure's ids.
    source: *cluster-defaults
    cases: [{at: spec.networkSpec.vnet.cidrBlocks, live: [10.0.0.0/8], noise: [], real: [10.0.0.0/16]}]
  - id: azure/network-defaults
    type: filled
    kinds: *networks
    paths: ["vnet.tags.*", "{apiServerLB,nodeOutboundLB,controlPlaneOutboundLB}.{idleTimeoutInMinutes,frontendIPsCount}"]
    blanks: []
    reason: CAPZ fills in the balancers' defaults, and copies the network's tags from Azure.
    source: cluster-api-provider-azure azure/services/virtualnetworks
    cases: [{at: spec.networkSpec.vnet.tags, live: {Name: a}, noise: {}, real: {team: b}}]
  - id: azure/no-api-server-balancer
    type: omitted
    kinds: *cluster
    paths: [apiServerLB]
    value: ${*}
    when: {live: {spec.controlPlaneEnabled: false}, desired: {spec.controlPlaneEnabled: false}}
    reason: Without a control plane, CAPZ removes the API server's balancer.
    source: *cluster-defaults
    cases: [{at: spec, live: {controlPlaneEnabled: false}, noise: {controlPlaneEnabled: false, networkSpec: {apiServerLB: {name: a}}},
             real_live: {}, real: {networkSpec: {apiServerLB: {name: a}}}}]
  - id: azure/cluster-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureCluster,AzureManagedCluster,AzureManagedControlPlane,AzureASOManagedCluster}"]
    paths: ["spec.controlPlaneEndpoint.{host,port}", "spec.{resourceGroup,azureEnvironment}"]
    reason: CAPZ fills in the resource group and the cloud, and writes the endpoint.
    source: cluster-api-provider-azure controllers/azurecluster_controller.go
    cases: [{at: spec.controlPlaneEndpoint, live: {host: a, port: 1}, noise: {host: "", port: 0}, real: {host: b, port: 1}}]
  - id: azure/aks-version-prefix
    type: equivalent
    comparator: version-prefix
    rewrite: always
    kinds: *aks
    paths: [version]
    reason: CAPZ puts a v before the version. Unlike EKS, AKS honours the patch level.
    source: *aks-hook
    cases: [{at: spec.version, live: v1.33.2, noise: 1.33.2, real: v1.33.7}]
  - id: azure/aks-paid-tier
    type: equivalent
    aliases: {Paid: Standard}
    rewrite: opt-in
    kinds: *aks
    paths: [sku.tier]
    reason: From v1.12 CAPZ stores the tier Paid under its new name.
    source: cluster-api-provider-azure#4045
    cases: [{at: spec.sku.tier, live: Standard, noise: Paid, real: Free}]
  - id: azure/aks-fields
    type: filled
    kinds: *aks
    paths:
      - "{sshPublicKey,resourceGroupName,nodeResourceGroupName,dnsPrefix,fleetsMember.name,extensions[*].plan.name}"
      - virtualNetwork.{name,cidrBlock,resourceGroup,subnet.name,subnet.cidrBlock}
    reason: CAPZ fills in names and ranges, and makes up an SSH key for an empty one.
    source: cluster-api-provider-azure#1746
    cases: [{at: spec.sshPublicKey, live: a2V5, noise: "", real: b3RoZXI=}]
  - id: azure/aks-list-keys
    type: keyed
    keys: [[name], [key, effect]]
    kinds: {<<: [*aks, *pools]}
    paths: [addonProfiles, extensions, taints]
    reason: AKS knows add-ons and extensions by name, and taints by key and effect.
    source: cluster-api-provider-azure api/v1beta1/types_class.go
    cases: [{kind: infrastructure.cluster.x-k8s.io/AzureManagedControlPlane, at: spec.addonProfiles, live: [{name: a}, {name: b}],
             noise: [{name: b}, {name: a}], real: [{name: b}]}]
  - id: azure/aks-pool-fields
    type: filled
    kinds: *pools
    paths: [name, subnetName, providerIDList]
    reason: CAPZ fills in the pool's name and subnet, and records its instances.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedmachinepool_webhook.go
    cases: [{at: spec.name, live: example, noise: "", real: other}]
  - id: azure/aks-pool-mode-label
    type: delegated
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool]
    paths: ['metadata.labels["azuremanagedmachinepool.infrastructure.cluster.x-k8s.io/agentpoolmode"]']
    value: ${spec.mode}
    reason: CAPZ keeps this label equal to spec.mode.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedmachinepool_webhook.go
    cases: [{live: {metadata: {labels: {azuremanagedmachinepool.infrastructure.cluster.x-k8s.io/agentpoolmode: User}}, spec: {mode: User}},
             noise: {spec: {mode: User}}, real: {spec: {mode: System}}}]
  - id: azure/first-interface
    type: moved
    kinds: *machines
    paths: [{old: "{subnetName,acceleratedNetworking}", new: "networkInterfaces[0].{subnetName,acceleratedNetworking}"}]
    reason: From v1.7 CAPZ moves this into the first network interface. Applying it again gives both forms, which CAPZ refuses.
    source: cluster-api-provider-azure#2411
    cases: [{at: spec, live: {networkInterfaces: [{acceleratedNetworking: true}]}, noise: {acceleratedNetworking: true}, real: {acceleratedNetworking: false}}]
  - id: azure/role-assignment
    type: moved
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachine,AzureMachinePool}"]
    paths: [{old: spec.roleAssignmentName, new: spec.systemAssignedIdentityRole.name}]
    reason: From v1.8 CAPZ moves the name into systemAssignedIdentityRole.
    source: "cluster-api-provider-azure#2965, #3194"
    cases: [{at: spec, live: {systemAssignedIdentityRole: {name: a}}, noise: {roleAssignmentName: a}, real: {roleAssignmentName: b}}]
  - id: azure/identity-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachine,AzureMachinePool}"]
    paths: ["spec.systemAssignedIdentityRole.{name,scope,definitionID}", "spec.{providerID,providerIDList}"]
    reason: CAPZ completes the role assignment and records the instances.
    source: *machine-defaults
    cases: [{at: spec.systemAssignedIdentityRole.scope, live: a, noise: "", real: b}]
  - id: azure/machine-fields
    type: filled
    kinds: *machines
    paths: [sshPublicKey, networkInterfaces, "networkInterfaces[0].subnetName", diagnostics]
    reason: CAPZ makes up an SSH key for an empty one, and fills in an interface and diagnostics.
    source: cluster-api-provider-azure#910
    cases: [{at: spec.sshPublicKey, live: a2V5, noise: "", real: b3RoZXI=}]
  - id: azure/machine-item-defaults
    type: filled
    kinds: *machines
    paths: ["networkInterfaces[*].privateIPConfigs"]
    value: 1
    reason: An interface has one address by default.
    source: *machine-defaults
    cases: [{at: "spec.networkInterfaces[*].privateIPConfigs", live: 1, noise: 0, real: 2}]
  - id: azure/disk-caching
    type: filled
    kinds: *machines
    paths: ["dataDisks[*].cachingType"]
    value: ReadWrite
    reason: A data disk is cached for reading and writing by default.
    source: *machine-defaults
    cases: [{at: "spec.dataDisks[*].cachingType", live: ReadWrite, noise: "", real_live: None, real: ""}]
  - id: azure/ultra-disk-caching
    type: filled
    kinds: *machines
    paths: ["dataDisks[*].cachingType"]
    value: None
    when: {live: {.managedDisk.storageAccountType: UltraSSD_LRS}}
    reason: An ultra disk is not cached.
    source: *machine-defaults
    cases: [{at: "spec.dataDisks[*]", live: {cachingType: None, managedDisk: &ultra {storageAccountType: UltraSSD_LRS}},
             noise: {cachingType: "", managedDisk: *ultra}, real: {cachingType: ReadOnly, managedDisk: *ultra}}]
  - id: azure/disk-numbers
    type: filled
    kinds: *machines
    paths: ["dataDisks[*].lun"]
    blanks: []
    reason: CAPZ gives each data disk the lowest free number.
    source: *machine-defaults
    cases: [{at: "spec.dataDisks[*]", live: {nameSuffix: a, lun: 1}, noise: {nameSuffix: a}, real: {nameSuffix: a, lun: 0}}]
  - id: azure/frontend-order
    type: keyed
    order: kept
    kinds: {infrastructure.cluster.x-k8s.io/AzureCluster: spec.networkSpec}
    paths: [apiServerLB.frontendIPs]
    reason: The first frontend is the API server's address.
    source: cluster-api-provider-azure azure/scope/cluster.go
    cases: [{at: spec.networkSpec.apiServerLB.frontendIPs, live: [{name: a}, {name: b}], real: [{name: b}, {name: a}]}]
  - id: azure/disk-order
    type: keyed
    order: kept
    kinds: *machines
    paths: [dataDisks]
    when: {test: {items-lack: {field: lun}}}
    reason: Disks without a lun get their numbers in order.
    source: cluster-api-provider-azure api/v1beta1/azuremachine_default.go
    cases: [{at: spec.dataDisks, live: [{nameSuffix: a, lun: 0}, {nameSuffix: b, lun: 1}], real: [{nameSuffix: b}, {nameSuffix: a}]}]
  - id: azure/disk-keys
    type: keyed
    keys: [[nameSuffix]]
    kinds: *machines
    paths: [dataDisks]
    reason: A data disk is known by its name suffix.
    source: *machine-defaults
    cases: [{at: spec.dataDisks, live: [&first {nameSuffix: a, lun: 0}, &second {nameSuffix: b, lun: 1}], noise: [*second, *first], real: [*second]}]

  - id: azure/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachineTemplate,AzureClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-azure internal/webhooks/azuremachinetemplate_webhook.go
    cases: [{at: spec.template.spec.vmSize, live: a, real: b}]
  - id: azure/aks-upgrade
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureManagedControlPlane,AzureASOManagedControlPlane}"]
    paths: [spec.version]
    reason: AKS upgrades its control plane, which has no machines of yours. Pools follow only when their own version changes.
    source: cluster-api-provider-azure azure/services/managedclusters
    cases: [{at: spec.version, live: v1.33.2, real: v1.33.7}]
  - id: azure/aks-immutable-fields
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane]
    paths: ["spec.{subscriptionID,resourceGroupName,nodeResourceGroupName,location,sshPublicKey,dnsServiceIP,networkPlugin,networkPolicy,networkDataplane,loadBalancerSKU,httpProxyConfig,azureEnvironment,dnsPrefix,outboundType}.**"]
    reason: CAPZ refuses the update. This needs another cluster.
    source: *aks-hook
    cases: [{at: spec.location, live: a, real: b}]
  - id: azure/aks-pool-bounds
    type: impact
    effect: scale
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool]
    paths: ["spec.scaling.**"]
    reason: The pool's bounds change, which may add or remove machines.
    source: cluster-api-provider-azure azure/services/agentpools
    cases: [{at: spec.scaling.maxSize, live: 2, real: 4}]
  - id: azure/immutable-fields
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureCluster,AzureManagedMachinePool}"]
    paths:
      - "spec.{resourceGroup,subscriptionID,location,azureEnvironment,networkSpec.privateDNSZoneName}"
      - "spec.{name,osType,sku,osDiskSizeGB,osDiskType,enableFIPS,enableEncryptionAtHost,availabilityZones,maxPods,scaleSetPriority}.**"
      - "spec.{enableUltraSSD,enableNodePublicIP,nodePublicIPPrefixID,kubeletConfig,kubeletDiskType,linuxOSConfig}.**"
    reason: CAPZ refuses the update. This needs another cluster or pool.
    source: cluster-api-provider-azure internal/webhooks/azurecluster_webhook.go, azuremanagedmachinepool_webhook.go
    cases: [{at: spec.location, live: westeurope, real: northeurope}]
  - id: azure/in-place
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureCluster,AzureManagedControlPlane,AzureManagedMachinePool}"]
    paths: ["spec.{additionalTags,identityRef,nodeLabels,taints,autoscalerProfile,scaleDownMode}.**", "spec.networkSpec.subnets[*].securityGroup.securityRules.**"]
    reason: CAPZ updates the resource as it stands.
    source: cluster-api-provider-azure azure/services/agentpools/spec.go, internal/webhooks
    cases: [{at: spec.additionalTags.team, live: a, real: b}]

  - id: azure/immutable-network
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureCluster]
    paths:
      - "spec.networkSpec.{privateDNSZone,privateDNSZoneResourceGroup,controlPlaneOutboundLB}.**"
      - "spec.networkSpec.{apiServerLB,nodeOutboundLB}.availabilityZones.**"
    reason: CAPZ refuses the update. This needs another cluster.
    source: cluster-api-provider-azure internal/webhooks/azurecluster_webhook.go, azurecluster_validation.go
    cases: [{at: spec.networkSpec.privateDNSZoneResourceGroup, live: a, real: b}]

  - id: azure/immutable-once-set
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureCluster]
    paths:
      - "spec.{controlPlaneEndpoint,bastionSpec.azureBastion}.**"
      - "spec.networkSpec.{apiServerLB,nodeOutboundLB}.{name,sku,type,idleTimeoutInMinutes}"
      - "spec.networkSpec.{nodeOutboundLB.id,nodeOutboundLB.frontendIPs,apiServerLB.frontendIPs[*].privateIP}.**"
      - "spec.networkSpec.subnets[*].{routeTable,natGateway,securityGroup}.name"
    when: {test: was-set}
    reason: CAPZ refuses the update. This needs another cluster.
    source: cluster-api-provider-azure internal/webhooks/azurecluster_webhook.go, azurecluster_validation.go
    cases: [{at: spec.networkSpec.apiServerLB.name, live: a, real: b}]

  - id: azure/subnet-ranges
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureCluster]
    paths: ["spec.networkSpec.subnets[*].cidrBlocks.**"]
    when: {test: was-set}
    reason: CAPZ refuses the update if it made the virtual network, and otherwise writes back what it finds.
    source: cluster-api-provider-azure internal/webhooks/azurecluster_webhook.go, azurecluster_validation.go
    cases: [{at: "spec.networkSpec.subnets[*]", live: {name: a, cidrBlocks: [10.0.0.0/24]}, real: {name: a, cidrBlocks: [10.0.1.0/24]}}]

  - id: azure/cluster-resources
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AzureCluster]
    paths:
      - "spec.bastionSpec.azureBastion.**"
      - "spec.networkSpec.{additionalAPIServerLBPorts,apiServerLB,nodeOutboundLB,subnets,vnet.peerings,vnet.tags,vnet.cidrBlocks}.**"
    reason: CAPZ changes the cluster's own resources, and replaces no machine.
    source: cluster-api-provider-azure controllers/azurecluster_reconciler.go
    cases: [{at: spec.networkSpec.nodeOutboundLB.frontendIPsCount, live: 1, real: 2}]

  - id: azure/later-machines
    type: impact
    effect: deferred
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureCluster,AzureManagedCluster,AzureASOManagedCluster}"]
    paths: ["spec.{cloudProviderConfigOverrides,controlPlaneEnabled,controlPlaneEndpoint,extendedLocation,failureDomains,networkSpec.vnet}.**"]
    reason: Machines that run keep what they were made with, and only later ones get this.
    source: cluster-api-provider-azure azure/scope/cluster.go, controllers/helpers.go
    cases: [{at: spec.extendedLocation.name, live: a, real: b}]

  - id: azure/aks-immutable-network
    type: impact
    effect: immutable
    kinds: *aks
    paths:
      - "virtualNetwork.{cidrBlock,subnet.name,subnet.cidrBlock}"
      - "apiServerAccessProfile.{enablePrivateCluster,privateDNSZone,enablePrivateClusterPublicFQDN}"
    reason: CAPZ refuses the update. This needs another cluster.
    source: *aks-hook
    cases: [{at: spec.virtualNetwork.subnet.name, live: a, real: b}]

  - id: azure/aks-immutable-virtual-network
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane]
    paths: ["spec.virtualNetwork.{name,resourceGroup}"]
    reason: CAPZ refuses the update. This needs another cluster.
    source: *aks-hook
    cases: [{at: spec.virtualNetwork.name, live: a, real: b}]

  - id: azure/aks-once-set
    type: impact
    effect: immutable
    kinds: *aks
    paths: ["{disableLocalAccounts,fleetsMember.name}", "extensions[*].{extensionType,plan,scope,releaseTrain,version,identity}.**"]
    when: {test: was-set}
    reason: CAPZ refuses a change once this is set.
    source: *aks-hook
    cases: [{at: spec.fleetsMember.name, live: a, real: b}]

  - id: azure/aks-stays-on
    type: impact
    effect: refused
    kinds: *aks
    paths: ["{aadProfile.managed,oidcIssuerProfile.enabled}"]
    when: {test: turned-off}
    reason: CAPZ refuses to switch this off.
    source: *aks-hook
    cases: [{at: spec.aadProfile.managed, live: true, real: false}]

  - id: azure/aks-stays-stated
    type: impact
    effect: refused
    kinds: *aks
    paths:
      - "{aadProfile.adminGroupObjectIDs,addonProfiles,addonProfiles[*],autoUpgradeProfile.upgradeChannel}"
      - "securityProfile.{azureKeyVaultKms.enabled,workloadIdentity.enabled,imageCleaner.enabled,defender.securityMonitoring.enabled}"
    when: {test: removed}
    reason: CAPZ refuses to remove this. Switch it off instead, where it has a switch.
    source: *aks-hook
    cases: [{at: spec.autoUpgradeProfile.upgradeChannel, live: patch, applied: patch, real: null}]

  - id: azure/aks-downgrade
    type: impact
    effect: refused
    kinds: *aks
    paths: [version]
    when: {test: lowers-version}
    reason: An AKS cluster cannot go back to an earlier version.
    source: *aks-hook
    cases: [{at: spec.version, live: v1.33.2, real: v1.33.1}]

  - id: azure/aks-overlay-with-policy
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane]
    paths: [spec.networkPluginMode]
    when: {desired: {spec.networkPluginMode: overlay}, live: {spec.networkPolicy: "${*}"}}
    reason: The overlay mode cannot be switched on while there is a network policy.
    source: *aks-hook
    cases: [{at: spec.networkPluginMode, both: {spec: {networkPolicy: calico}}, real: overlay}]

  - id: azure/aks-template-immutable
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlaneTemplate]
    paths: ["spec.template.spec.{subscriptionID,location,dnsServiceIP,networkPlugin,networkPolicy,networkDataplane,loadBalancerSKU,outboundType}"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedcontrolplanetemplate_webhook.go
    cases: [{at: spec.template.spec.location, live: a, real: b}]

  - id: azure/aks-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane]
    paths:
      - "spec.{aadProfile,addonProfiles,apiServerAccessProfile,controlPlaneEndpoint,disableLocalAccounts,enablePreviewFeatures,extensions}.**"
      - "spec.{fleetsMember,identity,loadBalancerProfile,machineTemplate,oidcIssuerProfile,securityProfile,sku,virtualNetwork}.**"
    reason: AKS updates its control plane, and no machine is replaced.
    source: cluster-api-provider-azure azure/services/managedclusters
    cases: [{at: spec.sku.tier, live: a, real: b}]

  - id: azure/aks-reimages
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedControlPlane]
    paths: ["spec.{asoManagedClusterPatches,autoUpgradeProfile,kubeletUserAssignedIdentity,networkPluginMode}.**"]
    may_roll: true
    reason: AKS may reimage or upgrade the cluster's nodes.
    source: cluster-api-provider-azure azure/services/managedclusters
    cases: [{at: spec.kubeletUserAssignedIdentity, live: a, real: b}]

  - id: azure/aks-pool-subnet
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool]
    paths: [spec.subnetName]
    when: {test: was-set}
    reason: CAPZ refuses the update. Make a pool with a new name.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedmachinepool_webhook.go
    cases: [{at: spec.subnetName, live: a, real: b}]

  - id: azure/aks-pool-template-immutable
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePoolTemplate]
    paths:
      - "spec.template.spec.{name,osType,sku,osDiskSizeGB,osDiskType,subnetName,enableFIPS,availabilityZones,maxPods,scaleSetPriority}.**"
      - "spec.template.spec.{enableUltraSSD,enableNodePublicIP,nodePublicIPPrefixID,kubeletConfig,kubeletDiskType,linuxOSConfig}.**"
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedmachinepooltemplate_webhook.go
    cases: [{at: spec.template.spec.sku, live: a, real: b}]

  - id: azure/aks-pool-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool]
    paths: [spec.mode]
    reason: AKS updates the pool as it stands. CAPZ refuses to take away the last system pool.
    source: cluster-api-provider-azure internal/webhooks/azuremanagedmachinepool_webhook.go
    cases: [{at: spec.mode, live: User, real: System}]

  - id: azure/aks-pool-made-once
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool]
    paths: ["spec.{spotMaxPrice,subnetName}"]
    reason: The pool that exists keeps what it has. Make a pool with a new name.
    source: cluster-api-provider-azure azure/services/agentpools
    cases: [{at: spec.spotMaxPrice, live: "1", real: "2"}]

  - id: azure/aks-pool-raw
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AzureManagedMachinePool, infrastructure.cluster.x-k8s.io/AzureASOManagedMachinePool]
    paths: ["spec.{asoManagedClustersAgentPoolPatches,resources}.**"]
    may_roll: true
    reason: This goes to AKS as it is, and AKS may replace the pool's machines.
    source: cluster-api-provider-azure controllers/resource_reconciler.go
    cases: [{at: spec.asoManagedClustersAgentPoolPatches, live: [a], real: [b]}]

  - id: azure/aso-resources
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureASOManagedCluster,AzureASOManagedControlPlane}"]
    paths: ["spec.resources.**"]
    reason: Azure Service Operator updates the resource. The pools have their own objects.
    source: cluster-api-provider-azure controllers/resource_reconciler.go
    cases: [{at: "spec.resources[*].spec.location", live: a, real: b}]

  - id: azure/aso-resource-renamed
    type: impact
    effect: delete
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureASOManagedCluster,AzureASOManagedControlPlane,AzureASOManagedMachinePool}"]
    paths: ["spec.resources[*].{kind,metadata.name}"]
    when: {test: was-set}
    reason: CAPZ deletes each resource that the list no longer names, and Azure deletes all that it holds.
    source: cluster-api-provider-azure controllers/resource_reconciler.go
    cases: [{at: "spec.resources[*].metadata.name", live: a, real: b}]

  - id: azure/aso-resource-removed
    type: impact
    effect: delete
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureASOManagedCluster,AzureASOManagedControlPlane,AzureASOManagedMachinePool}"]
    paths: [spec.resources, "spec.resources[*]"]
    when: {test: removed}
    reason: CAPZ deletes each resource that the list no longer names, and Azure deletes all that it holds.
    source: cluster-api-provider-azure controllers/resource_reconciler.go
    cases: [{at: spec.resources, live: [{kind: ResourceGroup}], applied: [{kind: ResourceGroup}], real: null}]

  - id: azure/scale-set-model
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AzureMachinePool]
    paths: ["spec.{template.image,template.vmSize,identity,userAssignedIdentities}.**"]
    reason: The scale set gets a new model, and CAPZ replaces its machines.
    source: cluster-api-provider-azure azure/services/scalesets/spec.go, azure/types.go
    cases: [{at: spec.template.vmSize, live: a, real: b}]

  - id: azure/scale-set-later
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AzureMachinePool]
    paths:
      - "spec.{location,orchestrationMode,platformFaultDomainCount,zoneBalance}"
      - "spec.template.{acceleratedNetworking,additionalCapabilities,dataDisks,diagnostics,disableVMBootstrapExtension,networkInterfaces,osDisk}.**"
      - "spec.template.{securityProfile,spotVMOptions,sshPublicKey,subnetName,terminateNotificationTimeout,vmExtensions}.**"
    reason: CAPZ does not compare this, so the machines that exist get it only with the next edit that rolls them.
    source: cluster-api-provider-azure azure/services/scalesets/spec.go, azure/types.go
    cases: [{at: spec.template.sshPublicKey, live: a, real: b}]

  - id: azure/scale-set-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AzureMachinePool]
    paths: ["spec.{additionalTags,strategy,roleAssignmentName,systemAssignedIdentityRole}.**"]
    reason: CAPZ updates the scale set as it stands.
    source: cluster-api-provider-azure azure/services/scalesets/spec.go, azure/types.go
    cases: [{at: spec.additionalTags.team, live: a, real: b}]

  - id: azure/scale-set-once-set
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureMachinePool]
    paths: ["spec.{template.disableVMBootstrapExtension,systemAssignedIdentityRole.name}"]
    when: {test: was-set}
    reason: CAPZ refuses a change once this is set.
    source: cluster-api-provider-azure internal/exp/webhooks/azuremachinepool_webhook.go
    cases: [{at: spec.systemAssignedIdentityRole.name, live: a, real: b}]

  - id: azure/immutable-machine
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachine,AzureMachinePoolMachine}"]
    paths:
      - "spec.{image,identity,systemAssignedIdentityRole,userAssignedIdentities,roleAssignmentName,osDisk,dataDisks,sshPublicKey,allocatePublicIP}.**"
      - "spec.{enableIPForwarding,acceleratedNetworking,spotVMOptions,securityProfile,diagnostics,networkInterfaces,capacityReservationGroupID}.**"
      - "spec.{disableExtensionOperations,disableVMBootstrapExtension}"
    reason: CAPZ refuses the update. Make a machine with a new name.
    source: cluster-api-provider-azure internal/webhooks/azuremachine_webhook.go
    cases: [{at: spec.sshPublicKey, live: a, real: b}]

  - id: azure/machine-made-once
    type: impact
    effect: deferred
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachine,AzureMachinePoolMachine}"]
    paths: ["spec.{additionalCapabilities,dnsServers,failureDomain,providerID,instanceID,subnetName,vmExtensions,vmSize}.**"]
    reason: A machine that runs is not made again for this.
    source: cluster-api-provider-azure internal/webhooks/azuremachine_webhook.go
    cases: [{at: spec.vmSize, live: a, real: b}]

  - id: azure/machine-tags-and-identities
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachine,AzureClusterIdentity}"]
    paths: ["spec.{additionalTags,allowedNamespaces,certPath,clientID,clientSecret,resourceID,tenantID,userAssignedIdentityCredentials*}.**"]
    reason: This changes tags, or how CAPZ reaches Azure.
    source: cluster-api-provider-azure internal/webhooks/azuremachine_webhook.go
    cases: [{at: spec.additionalTags.team, live: a, real: b}]

  - id: azure/identity-type
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AzureClusterIdentity]
    paths: [spec.type]
    reason: CAPZ refuses the update. Make an identity with a new name.
    source: cluster-api-provider-azure internal/webhooks/azureclusteridentity_webhook.go
    cases: [{at: spec.type, live: a, real: b}]
