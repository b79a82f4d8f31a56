format: 1
about: The OCI provider (CAPOCI). Sources are in oracle/cluster-api-provider-oci.
define:
  networks: &networks {"infrastructure.cluster.x-k8s.io/{OCICluster,OCIManagedCluster}": spec.networkSpec.vcn}
  own: &own {infrastructure.cluster.x-k8s.io/OCICluster: spec.networkSpec.vcn}
  in: &in {description: "${*}", sourceType: CIDR_BLOCK}
  out: &out {description: "${*}", destinationType: CIDR_BLOCK}
  icmp: &icmp {ingressRule: {<<: *in, source: 10.0.0.0/16, protocol: "1", icmpOptions: {type: 3, code: 4}}}
  managed: &managed {spec.networkSpec.skipNetworkManagement: [false, null]}
  hook: &hook cluster-api-provider-oci api/v1beta2/ocicluster_webhook.go
hosted_control_planes: [infrastructure.cluster.x-k8s.io/OCIManagedControlPlane]
rules:
  - id: oci/zero-values
    type: omitted
    rewrite: always
    kinds:
      - infrastructure.cluster.x-k8s.io/{OCICluster,OCIClusterTemplate,OCIClusterIdentity,OCIMachine,OCIMachineTemplate,OCIMachinePool,OCIVirtualMachinePool}
      - infrastructure.cluster.x-k8s.io/{OCIManagedCluster,OCIManagedClusterTemplate,OCIManagedControlPlane,OCIManagedControlPlaneTemplate,OCIManagedMachinePool,OCIManagedMachinePoolTemplate}
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the trip through Go types adds or drops it.
    source: cluster-api-provider-oci api/v1beta2/types.go
    cases: [{at: "spec.networkSpec.vcn.subnets[*]", live: {name: a}, noise: {name: a, skip: false}, real: {name: a, skip: true}}]
  - id: oci/list-keys
    type: keyed
    keys: [[name], [role]]
    kinds: *networks
    paths: [subnets, networkSecurityGroup.list, networkSecurityGroups]
    reason: Subnets and security groups are known by name, also where the CRD declares no key.
    source: "cluster-api-provider-oci#113, #116"
    cases: [{at: spec.networkSpec.vcn.subnets, live: [{name: a}, {name: b}], noise: [{name: b}, {name: a}], real: [{name: b}]}]
  - id: oci/rule-sets
    type: keyed
    kinds: *networks
    paths: ["{networkSecurityGroup.list[*],networkSecurityGroups[*],subnets[*].securityList}.{ingress,egress}Rules"]
    reason: Security rules have no key and no order, so they pair by content.
    source: cluster-api-provider-oci cloud/scope/nsg_reconciler.go
    cases: [{at: "spec.networkSpec.vcn.subnets[*].securityList.ingressRules", live: [{source: a}, {source: b}],
             noise: [{source: b}, {source: a}], real: [{source: b}, {source: c}]}]
  - id: oci/stock-subnets
    type: added
    kinds: *own
    paths: ["subnets[*]"]
    items:
      - {name: control-plane-endpoint, role: control-plane-endpoint, cidr: 10.0.0.8/29, type: public}
      - {name: control-plane, role: control-plane, cidr: 10.0.0.0/29, type: private}
      - {name: service-lb, role: service-lb, cidr: 10.0.0.32/27, type: public}
      - &worker {name: worker, role: worker, cidr: 10.0.64.0/20, type: private}
    unique: [role]
    when: {live: *managed}
    reason: CAPOCI appends a stock subnet for each role that Git leaves out.
    source: *hook
    cases: [{at: spec.networkSpec.vcn.subnets, live: [*worker], noise: [], real_live: [{name: a, role: worker}, *worker], real: [{name: a, role: worker}]}]
  - id: oci/stock-security-groups
    type: added
    kinds: *own
    paths: ["{networkSecurityGroup.list,networkSecurityGroups}[*]"]
    items:
      - &endpoint
        name: control-plane-endpoint
        role: control-plane-endpoint
        ingressRules:
          - ingressRule: {<<: *in, source: 0.0.0.0/0, protocol: "6", tcpOptions: {destinationPortRange: {min: 6443, max: 6443}}}
          - *icmp
        egressRules:
          - egressRule: {<<: *out, destination: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 6443, max: 6443}}}
      - name: control-plane
        role: control-plane
        ingressRules:
          - ingressRule: {<<: *in, source: 10.0.0.8/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 6443, max: 6443}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 6443, max: 6443}}}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 6443, max: 6443}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 2379, max: 2379}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 2380, max: 2380}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 10250, max: 10250}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 179, max: 179}}}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 179, max: 179}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "4"}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "4"}
          - *icmp
          - ingressRule: {<<: *in, source: 0.0.0.0/0, protocol: "6", tcpOptions: {destinationPortRange: {min: 22, max: 22}}}
        egressRules:
          - egressRule: {<<: *out, destination: 0.0.0.0/0, protocol: all}
      - name: worker
        role: worker
        ingressRules:
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 10250, max: 10250}}}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 10250, max: 10250}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "6", tcpOptions: {destinationPortRange: {min: 179, max: 179}}}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 179, max: 179}}}
          - ingressRule: {<<: *in, source: 10.0.0.0/29, protocol: "4"}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "4"}
          - ingressRule: {<<: *in, source: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 30000, max: 32767}}}
          - *icmp
          - ingressRule: {<<: *in, source: 0.0.0.0/0, protocol: "6", tcpOptions: {destinationPortRange: {min: 22, max: 22}}}
        egressRules:
          - egressRule: {<<: *out, destination: 0.0.0.0/0, protocol: all}
      - name: service-lb
        role: service-lb
        ingressRules:
          - ingressRule: {<<: *in, source: 0.0.0.0/0, protocol: "6", tcpOptions: {destinationPortRange: {min: 80, max: 80}}}
          - ingressRule: {<<: *in, source: 0.0.0.0/0, protocol: "6", tcpOptions: {destinationPortRange: {min: 443, max: 443}}}
          - *icmp
        egressRules:
          - egressRule: {<<: *out, destination: 10.0.64.0/20, protocol: "6", tcpOptions: {destinationPortRange: {min: 30000, max: 32767}}}
    unique: [role]
    when:
      live: {<<: *managed, spec.networkSpec.vcn.networkSecurityGroup.skip: [false, null]}
      unless_desired: {"spec.networkSpec.vcn.subnets[*]": {role: "${.role}", securityList: {}}}
    reason: CAPOCI appends a stock security group for each role that has neither a group nor a security list.
    source: *hook
    cases: [{at: spec.networkSpec.vcn.networkSecurityGroup.list, live: [*endpoint], noise: [], real: [],
             real_live: [{<<: *endpoint, ingressRules: [{ingressRule: {protocol: all, source: 0.0.0.0/0}}]}]}]
  - id: oci/managed-stock-network
    type: filled
    kinds: {infrastructure.cluster.x-k8s.io/OCIManagedCluster: spec.networkSpec.vcn}
    paths: [subnets, networkSecurityGroup.list, networkSecurityGroups, cidr]
    when: {live: *managed}
    reason: CAPOCI writes its stock subnets and groups only into an empty list.
    source: cluster-api-provider-oci api/v1beta2/ocimanagedcluster_webhook.go
    cases: [{at: spec.networkSpec.vcn.subnets, live: [{name: a}, {name: b}], noise: [], real: [{name: a}]}]
  - id: oci/stock-cidr
    type: filled
    kinds: *own
    paths: ["subnets[*].cidr"]
    value: [10.0.0.8/29, 10.0.0.0/29, 10.0.0.32/27, 10.0.64.0/20]
    reason: CAPOCI gives a subnet with no range its role's stock one.
    source: *hook
    cases: [{at: "spec.networkSpec.vcn.subnets[*].cidr", live: 10.0.64.0/20, noise: "", real: 10.0.96.0/20}]
  - id: oci/service-destination
    type: delegated
    kinds: *networks
    paths: ["{networkSecurityGroup.list,networkSecurityGroups}[*].{egressRules[*].egressRule.destination,ingressRules[*].ingressRule.source}"]
    value: all-${*}-services-in-oracle-services-network
    when: {live: {".*Type": SERVICE_CIDR_BLOCK}, unless_desired: {".*Type": CIDR_BLOCK}}
    reason: CAPOCI sets the address of a SERVICE_CIDR_BLOCK rule to the label of the cluster's region, whatever Git says.
    source: cluster-api-provider-oci cloud/scope/nsg_reconciler.go
    cases: [{at: "spec.networkSpec.vcn.networkSecurityGroup.list[*].egressRules[*].egressRule",
             live: {destinationType: SERVICE_CIDR_BLOCK, destination: all-fra-services-in-oracle-services-network},
             noise: {destinationType: SERVICE_CIDR_BLOCK, destination: all-iad-services-in-oracle-services-network},
             real_live: {destinationType: CIDR_BLOCK, destination: 0.0.0.0/0}, real: {destinationType: CIDR_BLOCK, destination: 10.0.0.0/8}}]
  - id: oci/network-ids
    type: filled
    kinds: *networks
    paths:
      - "{,subnets[*].,subnets[*].securityList.,networkSecurityGroup.list[*].,networkSecurityGroups[*].,internetGateway.,natGateway.,serviceGateway.}id"
      - "{,routeTable.}{private,public}RouteTableId"
      - "{internet,nat,service}GatewayId"
    reason: CAPOCI writes the OCID of each part of the network.
    source: cluster-api-provider-oci cloud/scope/*_reconciler.go
    cases: [{at: "spec.networkSpec.vcn.subnets[*]", live: {name: a, id: x}, noise: {name: a}, real: {name: a, id: z}}]
  - id: oci/cluster-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{OCICluster,OCIManagedCluster,OCIManagedControlPlane}"]
    paths: ["spec.{ociResourceIdentifier,availabilityDomains,id,clusterPodNetworkOptions}", "spec.controlPlaneEndpoint.{host,port}",
            spec.networkSpec.apiServerLoadBalancer.loadBalancerId]
    reason: CAPOCI makes up an identifier, and writes what OCI says about the cluster.
    source: cluster-api-provider-oci cloud/scope/cluster.go
    cases: [{at: spec.ociResourceIdentifier, live: a, noise: "", real: b}]
  - id: oci/pool-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{OCIManagedMachinePool,OCIMachinePool,OCIVirtualMachinePool,OCIMachine}"]
    paths: ["spec.{id,providerID,providerIDList,nodeSourceViaImage.imageId}", "spec.nodePoolNodeConfig.{placementConfigs,nsgNames}"]
    reason: CAPOCI picks an image, placements and groups, and records the instances.
    source: cluster-api-provider-oci cloud/scope/managed_machine_pool.go
    cases: [{at: spec.nodeSourceViaImage.imageId, live: a, noise: "", real: b}]
  - id: oci/v1beta2-security-groups
    type: moved
    between: [v1beta1, v1beta2]
    kinds: *networks
    paths: [{old: networkSecurityGroups, new: networkSecurityGroup.list}]
    reason: v1beta2 holds the security groups under list.
    source: cluster-api-provider-oci api/v1beta1/conversion.go
    cases: [{at: spec.networkSpec.vcn, live: {networkSecurityGroup: {list: [{name: a}]}}, noise: {networkSecurityGroups: [{name: a}]},
             real: {networkSecurityGroups: [{name: b}]}}]
  - id: oci/oke-upgrade
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/OCIManagedControlPlane]
    paths: [spec.version]
    reason: OKE upgrades its control plane, which has no machines of yours.
    source: cluster-api-provider-oci cloud/scope/managed_control_plane.go
    cases: [{at: spec.version, live: v1.33.1, real: v1.33.2}]
  - id: oci/immutable-fields
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{OCICluster,OCIManagedCluster}"]
    paths: ["spec.{region,ociResourceIdentifier,compartmentId}"]
    reason: CAPOCI refuses the update. This needs another cluster.
    source: cluster-api-provider-oci api/v1beta2/ocicluster_webhook.go, ocimanagedcluster_webhook.go
    cases: [{at: spec.compartmentId, live: a, real: b}]

  - id: oci/editable-template
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/OCIMachineTemplate]
    paths: ["spec.template.spec.**"]
    when: {test: unused-by-class}
    reason: CAPOCI admits the edit, and it reaches only machines that are made later.
    source: cluster-api-provider-oci api/v1beta2/ocimachinetemplate_webhook.go
    cases: [{at: spec.template.spec.shape, live: a, real: b}]
