format: 1
about: The OpenStack provider (CAPO). Sources are in kubernetes-sigs/cluster-api-provider-openstack.
rules:
  - id: openstack/zero-values
    type: omitted
    rewrite: opt-in
    kinds: ["infrastructure.cluster.x-k8s.io/{OpenStackCluster,OpenStackClusterTemplate,OpenStackMachine,OpenStackMachineTemplate}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and up to v0.9 the webhook adds or drops it.
    source: cluster-api-provider-openstack api/v1beta1/types.go
    cases: [{at: spec, live: {apiServerLoadBalancer: {}}, noise: {tags: [], apiServerLoadBalancer: {}}, real: {apiServerLoadBalancer: {enabled: false}}}]
  - id: openstack/disabled-load-balancer
    type: omitted
    rewrite: always
    kinds: {infrastructure.cluster.x-k8s.io/OpenStackCluster: spec, infrastructure.cluster.x-k8s.io/OpenStackClusterTemplate: spec.template.spec}
    paths: [apiServerLoadBalancer, apiServerLoadBalancer.enabled]
    when: {versions: [v1alpha7, v1alpha6]}
    reason: At these versions false is dropped. At v1beta1 the field defaults to true instead.
    source: azimuth-cloud/capi-helm-charts#34
    cases: [{at: spec.apiServerLoadBalancer, live: {}, noise: {enabled: false}, real: {enabled: true}}]
  - id: openstack/endpoint
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.controlPlaneEndpoint.{host,port}"]
    reason: CAPO writes the address of the API server.
    source: cluster-api-provider-openstack controllers/openstackcluster_controller.go
    cases: [{at: spec.controlPlaneEndpoint, live: {host: a, port: 1}, noise: {host: "", port: 0}, real: {host: b, port: 1}}]
  - id: openstack/machine-fields
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackMachine]
    paths: ["spec.{providerID,instanceID,identityRef.kind}"]
    reason: CAPO records the instance, and up to v0.9 fills in the kind of its identity.
    source: cluster-api-provider-openstack controllers/openstackmachine_controller.go
    cases: [{at: spec.providerID, live: a, noise: "", real: b}]
  - id: openstack/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{OpenStackMachineTemplate,OpenStackClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-openstack pkg/webhooks/openstackmachinetemplate_webhook.go
    cases: [{at: spec.template.spec.flavor, live: a, real: b}]
  - id: openstack/block-device-order
    type: keyed
    order: kept
    kinds: {infrastructure.cluster.x-k8s.io/OpenStackMachineTemplate: spec.template.spec, infrastructure.cluster.x-k8s.io/OpenStackMachine: spec}
    paths: [additionalBlockDevices]
    reason: Block devices are attached in order, which gives them their device names.
    source: cluster-api-provider-openstack pkg/cloud/services/compute/instance.go
    cases: [{at: spec.template.spec.additionalBlockDevices, version: v1beta1, live: [{name: a}, {name: b}], real: [{name: b}, {name: a}]}]
  - id: openstack/immutable-cluster
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths:
      - spec.{externalNetwork,router,networkMTU,tags,disablePortSecurity,disableExternalNetwork,disableAPIServerFloatingIP,externalRouterIPs}.**
      - spec.{network,subnets,managedSubnets,apiServerLoadBalancer,apiServerFixedIP,apiServerFloatingIP,apiServerPort}.**
    when: {versions: [v1beta1]}
    reason: CAPO refuses the update. This needs another cluster.
    source: &cluster-hook cluster-api-provider-openstack pkg/webhooks/openstackcluster_webhook.go
    cases: [{at: spec.networkMTU, live: 1500, real: 9000}]
  - id: openstack/cluster-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.{identityRef,bastion,controlPlaneAvailabilityZones,controlPlaneOmitAvailabilityZone}.**", "spec.managedSecurityGroups.*.**", "spec.apiServerLoadBalancer.{allowedCIDRs,monitor}.**",
            "spec.managedSubnets[*].dnsNameservers.**"]
    when: {versions: [v1beta1]}
    reason: These are the fields that CAPO lets change, and none replaces a node.
    source: *cluster-hook
    cases: [{at: spec.identityRef.cloudName, live: a, real: b}]

  - id: openstack/immutable-endpoint
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.controlPlaneEndpoint.**"]
    when: {test: was-set}
    reason: CAPO refuses a change once this is set.
    source: *cluster-hook
    cases: [{at: spec.controlPlaneEndpoint.host, live: a, real: b}]

  - id: openstack/first-address
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.{apiServerFixedIP,apiServerPort}"]
    when: {live: {spec.disableAPIServerFloatingIP: true, spec.apiServerFixedIP: null}}
    reason: With no floating IP, CAPO lets this be set once.
    source: *cluster-hook
    cases: [{at: spec.apiServerFixedIP, both: {spec: {disableAPIServerFloatingIP: true}}, real: 10.0.0.1}]

  - id: openstack/v1beta2-immutable-cluster
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.{apiServer,enableExternalNetwork,externalNetwork,managedNetwork,managedRouter,managedSubnets,network,router,subnets,tags}.**"]
    when: {versions: [v1beta2]}
    reason: CAPO refuses the update. This needs another cluster.
    source: *cluster-hook
    cases: [{version: v1beta2, at: spec.apiServer.enableFloatingIP, live: true, real: false}]
  - id: openstack/v1beta2-cluster-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths:
      - spec.{identityRef,bastion,controlPlaneAvailabilityZones,controlPlaneOmitAvailabilityZone,primarySubnet}.**
      - spec.{managedSecurityGroups.*,apiServer.managedLoadBalancer.{allowedCIDRs,monitor},managedSubnets[*].dnsNameservers}.**
    when: {versions: [v1beta2]}
    reason: These are the fields that CAPO lets change, and none replaces a node.
    source: *cluster-hook
    cases: [{version: v1beta2, at: spec.apiServer.managedLoadBalancer.allowedCIDRs, live: [10.0.0.0/8], real: [10.0.0.0/16]}]
  - id: openstack/v1beta2-first-address
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.apiServer.{fixedIP,port}"]
    when: {live: {spec.apiServer.enableFloatingIP: false, spec.apiServer.fixedIP: null}}
    reason: With no floating IP, CAPO lets this be set once.
    source: *cluster-hook
    cases: [{version: v1beta2, at: spec.apiServer.fixedIP, both: {spec: {apiServer: {enableFloatingIP: false}}}, real: 10.0.0.1}]

  - id: openstack/bastion-removed
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/OpenStackCluster]
    paths: ["spec.bastion.**"]
    when: {test: {goes: {path: spec.bastion}}, live: {spec.bastion.enabled: [true, null]}}
    reason: Disable the bastion before you remove it.
    source: *cluster-hook
    cases: [{at: spec.bastion, live: {enabled: true, availabilityZone: a}, applied: {enabled: true, availabilityZone: a}, real: null}]

  - id: openstack/immutable-machine
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{OpenStackMachine,OpenStackServer}"]
    paths: ["spec.**"]
    reason: CAPO refuses the update. Make a machine with a new name.
    source: cluster-api-provider-openstack pkg/webhooks/openstackmachine_webhook.go
    cases: [{at: spec.flavor, live: a, real: b}]

  - id: openstack/machine-identity
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{OpenStackMachine,OpenStackServer}"]
    paths: ["spec.{identityRef,providerID}.**"]
    reason: This changes only how CAPO reaches and names the server.
    source: cluster-api-provider-openstack pkg/webhooks/openstackmachine_webhook.go
    cases: [{at: spec.identityRef.name, live: a, real: b}]
