format: 1
about: The AWS provider (CAPA). Sources are in kubernetes-sigs/cluster-api-provider-aws.
define:
  networks: &networks
    infrastructure.cluster.x-k8s.io/AWSCluster: spec
    controlplane.cluster.x-k8s.io/AWSManagedControlPlane: spec
  clusters: &clusters
    <<: *networks
    infrastructure.cluster.x-k8s.io/AWSClusterTemplate: spec.template.spec
    controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate: spec.template.spec
  eks: &eks
    controlplane.cluster.x-k8s.io/AWSManagedControlPlane: spec
    controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate: spec.template.spec
  subnets: &subnets cluster-api-provider-aws pkg/cloud/services/network/subnets.go
  defaults: &defaults cluster-api-provider-aws api/v1beta2/defaults.go
hosted_control_planes: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane, controlplane.cluster.x-k8s.io/ROSAControlPlane]
rules:
  - id: aws/zero-values
    type: omitted
    rewrite: always
    kinds:
      - infrastructure.cluster.x-k8s.io/{AWSCluster,AWSClusterTemplate,AWSMachine,AWSMachineTemplate,AWSMachinePool,AWSManagedMachinePool,AWSManagedCluster,AWSManagedClusterTemplate,AWSFargateProfile}
      - infrastructure.cluster.x-k8s.io/{AWSClusterControllerIdentity,AWSClusterRoleIdentity,AWSClusterStaticIdentity,ROSACluster,ROSAMachinePool,ROSANetwork,ROSARoleConfig}
      - controlplane.cluster.x-k8s.io/{AWSManagedControlPlane,AWSManagedControlPlaneTemplate,ROSAControlPlane}
      - bootstrap.cluster.x-k8s.io/{EKSConfig,EKSConfigTemplate,NodeadmConfig,NodeadmConfigTemplate}
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and CAPA's trip through its Go types adds or drops it.
    source: cluster-api-provider-aws api/v1beta2/network_types.go
    cases:
      - {at: "spec.network.subnets[*]", live: {id: a}, noise: {id: a, isIpv6: false}, real: {id: a, isIpv6: true}}
      - {at: spec, live: {}, noise: {imageLookupOrg: ""}, real: {sshKeyName: ""}}
  - id: aws/no-cni-rules
    type: significant
    kinds: *clusters
    paths: [network.cni]
    reason: An empty cni means no CNI rules, while an absent one means Calico's.
    source: *defaults
    cases: [{at: spec.network.cni, live: {cniIngressRules: [{description: bgp (calico)}]}, real: {}}]
  - id: aws/subnet-keys
    type: keyed
    kinds: *clusters
    paths: [network.subnets]
    keys: [[id], [cidrBlock], [ipv6CidrBlock]]
    order: {within: [availabilityZone, isPublic]}
    reason: A subnet is known by its id, or else its CIDR. Order counts only among like subnets of a zone, as a machine takes the first.
    source: "kubernetes-sigs/cluster-api#6320; cluster-api-provider-aws#4026, #4242"
    cases:
      - {at: spec.network.subnets, version: v1beta1, live: [{id: a, cidrBlock: x, availabilityZone: a}, {id: b, cidrBlock: z}],
         noise: [{id: b}, {cidrBlock: x}], real: [{id: b}, {cidrBlock: w}]}
      - {at: spec.network.subnets, live: [{id: a}, {id: b}], real: [{id: b}, {id: a}]}
  - id: aws/subnet-fields
    type: filled
    kinds: *networks
    paths: ["network.subnets[*].{id,resourceID,cidrBlock,availabilityZone,ipv6CidrBlock,isIpv6,isPublic,routeTableId,natGatewayId,zoneType,parentZoneName}"]
    reason: CAPA looks each subnet up and writes what AWS says into the item.
    source: *subnets
    cases:
      - {at: "spec.network.subnets[*]", live: {id: a, routeTableId: r}, noise: {id: a}, real: {id: a, routeTableId: s}}
      - {at: "spec.network.subnets[*]", live: {id: a, isPublic: true}, noise: {id: a}, real: {id: a, isPublic: false}}
  - id: aws/subnet-tags
    type: filled
    kinds: *networks
    paths: ['network.subnets[*].tags["{kubernetes.io/cluster/*,kubernetes.io/role/*,sigs.k8s.io/cluster-api-provider-aws/cluster/*,sigs.k8s.io/cluster-api-provider-aws/role}"]']
    blanks: []
    reason: Up to v2.8 CAPA copies the subnet's tags from AWS, its own among them.
    source: "cluster-api-provider-aws#5121, #5474"
    cases: [{at: "spec.network.subnets[*].tags", version: v1beta1, managed_by: manager, live: {kubernetes.io/role/elb: "1"},
             noise: {}, real_live: {team: a}, real: {}}]
  - id: aws/subnet-additional-tags
    type: filled
    kinds: *networks
    paths: ["network.subnets[*].tags.*"]
    blanks: []
    when: {test: {copied-from: {path: spec.additionalTags}}}
    reason: Up to v2.8 CAPA copies the subnet's tags from AWS, where it has put additionalTags.
    source: "cluster-api-provider-aws#5121, #5474"
    cases: [{at: "spec.network.subnets[*].tags", both: {spec: {additionalTags: {team: a}}}, version: v1beta1,
             managed_by: manager, live: {team: a}, noise: {}, real_live: {team: b}, real: {}}]
  - id: aws/subnet-foreign-tags
    type: filled
    kinds: *networks
    paths: ["network.subnets[*].tags.*"]
    blanks: []
    when: {test: has-last-applied, live: {'.["kubernetes.io/*"]': "${*}"}}
    reason: Up to v2.8 CAPA copies all of the subnet's tags from AWS, and Git never gave this one.
    source: "cluster-api-provider-aws#5121, #5474"
    cases: [{at: "spec.network.subnets[*].tags", version: v1beta1, live: {owner: x, kubernetes.io/role/elb: "1"}, applied: {},
             noise: {}, real_applied: {owner: x}, real: {}}]
  - id: aws/subnet-aws-name
    type: filled
    kinds: *networks
    paths: ['network.subnets[*].tags["{Name,sigs.k8s.io/cluster-api-provider-aws/association}"]']
    blanks: []
    when: {live: {'.["kubernetes.io/*"]': "${*}"}}
    reason: Up to v2.8 CAPA copies the subnet's tags from AWS, its name among them.
    source: "cluster-api-provider-aws#5121, #5474"
    cases: [{at: "spec.network.subnets[*].tags", version: v1beta1, managed_by: manager,
             live: {Name: x, kubernetes.io/role/elb: "1"}, noise: {}, real_live: {Name: x}, real: {}}]
  - id: aws/subnet-name-tag
    type: filled
    kinds: *networks
    paths: ["network.subnets[*].tags.Name"]
    value: ${..id}
    reason: CAPA names a subnet that it creates after the item's id.
    source: cluster-api-provider-aws#5474
    cases: [{at: "spec.network.subnets[*]", managed_by: manager, live: {id: a, tags: {Name: a}}, noise: {id: a},
             real_live: {id: a, tags: {Name: door}}, real: {id: a}}]
  - id: aws/default-subnets
    type: filled
    kinds: *networks
    paths: [network.subnets]
    reason: With no subnets in Git, CAPA lays out a public and a private one in each zone.
    source: *subnets
    cases: [{at: spec.network.subnets, live: [{id: a}], noise: [], real: [{id: b}]}]
  - id: aws/secondary-subnets
    type: added
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.network.subnets[*]"]
    items: [{cidrBlock: "${*}", tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}}]
    when: {live: {.isPublic: [false, null]}, test: {cidr-within: {field: cidrBlock, block: spec.secondaryCidrBlock}}}
    reason: CAPA cuts secondaryCidrBlock into one private pod subnet per zone.
    source: "cluster-api-provider-aws#3276, #5227"
    cases:
      - {at: spec.network.subnets, both: {spec: {secondaryCidrBlock: 100.64.0.0/16}}, noise: [{id: a}], real: [{id: a}],
         live: [{id: a}, {id: b, cidrBlock: 100.64.0.0/17, tags: &pods {sigs.k8s.io/cluster-api-provider-aws/association: secondary}}],
         real_live: [{id: a}, {id: b, cidrBlock: 10.0.0.0/17, tags: *pods}]}
  - id: aws/vpc-fields
    type: filled
    kinds: *networks
    paths:
      - network.vpc.{id,cidrBlock,internetGatewayId,carrierGatewayId,ipamPool.netmaskLength}
      - network.vpc.ipv6.{cidrBlock,poolId,egressOnlyInternetGatewayId,ipamPool.netmaskLength}
    reason: CAPA writes what AWS says about the VPC.
    source: cluster-api-provider-aws pkg/cloud/services/network/vpc.go
    cases: [{at: spec.network.vpc.cidrBlock, live: 10.0.0.0/16, noise: "", real: 10.1.0.0/16}]
  - id: aws/vpc-tags
    type: filled
    kinds: *networks
    paths: ["network.vpc.tags.*"]
    blanks: []
    reason: CAPA replaces this map with the VPC's tags in AWS, and never sends it there.
    source: cluster-api-provider-aws pkg/cloud/services/network/vpc.go
    cases: [{at: spec.network.vpc.tags, live: {Name: a}, noise: {}, real: {team: b}}]
  - id: aws/open-bastion
    type: filled
    kinds: *clusters
    paths: [bastion.allowedCIDRBlocks]
    value: [[0.0.0.0/0], [0.0.0.0/0, "::/0"]]
    when: {live: {.disableIngressRules: [false, null]}}
    reason: With no ranges in Git, an empty list included, CAPA opens the bastion to everyone. Set disableIngressRules to close it.
    source: *defaults
    cases: [{at: spec.bastion.allowedCIDRBlocks, live: [0.0.0.0/0], noise: [], real: [10.0.0.0/8]}]
  - id: aws/cluster-defaults
    type: filled
    kinds: *clusters
    paths: [identityRef, network.cni, controlPlaneLoadBalancer, partition, roleName, iamAuthenticatorConfig]
    blanks: []
    reason: CAPA fills these in when Git leaves them out.
    source: *defaults
    cases: [{at: spec, live: {partition: aws}, noise: {}, real: {partition: aws-cn}}]
  - id: aws/endpoint
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSCluster,AWSManagedCluster,ROSACluster}",
            "controlplane.cluster.x-k8s.io/{AWSManagedControlPlane,ROSAControlPlane}"]
    paths: ["spec.controlPlaneEndpoint.{host,port}"]
    reason: CAPA writes the address of the load balancer, or of EKS.
    source: cluster-api-provider-aws controllers/awscluster_controller.go
    cases: [{at: spec.controlPlaneEndpoint, live: {host: a, port: 6443}, noise: {host: "", port: 0}, real: {host: b, port: 6443}}]
  - id: aws/load-balancer-scheme
    type: equivalent
    aliases: {Internet-facing: internet-facing}
    rewrite: always
    kinds: {infrastructure.cluster.x-k8s.io/AWSCluster: spec, infrastructure.cluster.x-k8s.io/AWSClusterTemplate: spec.template.spec}
    paths: [controlPlaneLoadBalancer.scheme]
    when: {versions: [v1beta1, v1alpha4, v1alpha3]}
    reason: CAPA v1 lower-cases this old spelling.
    source: cluster-api-provider-aws#2538
    cases: [{at: spec.controlPlaneLoadBalancer.scheme, live: internet-facing, noise: Internet-facing, real: internal}]
  - id: aws/sorted-sets
    type: keyed
    kinds: *clusters
    paths: ["{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.ingressRules[*].cidrBlocks", "accessEntries[*].kubernetesGroups"]
    reason: These are sets, which CAPA sorts in place.
    source: cluster-api-provider-aws pkg/cloud/services/securitygroup/securitygroups.go, eks/accessentry.go
    cases: [{at: "spec.controlPlaneLoadBalancer.ingressRules[*].cidrBlocks", live: [a/8, b/8], noise: [b/8, a/8], real: [b/8, a/9]}]
  - id: aws/named-lists
    type: keyed
    keys: [[name], [principalARN]]
    kinds: {<<: *eks, "infrastructure.cluster.x-k8s.io/{AWSMachinePool,AWSManagedMachinePool}": spec}
    paths: [addons, accessEntries, lifecycleHooks]
    reason: AWS knows add-ons and lifecycle hooks by name, and access entries by principal.
    source: cluster-api-provider-aws controlplane/eks/api/v1beta2/types.go
    cases: [{at: spec.addons, live: [{name: a}, {name: b}], noise: [{name: b}, {name: a}], real: [{name: b}]}]
  - id: aws/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds:
      infrastructure.cluster.x-k8s.io/{AWSCluster,AWSMachinePool,AWSManagedMachinePool,ROSAMachinePool}: spec
      infrastructure.cluster.x-k8s.io/AWSClusterTemplate: spec.template.spec
    paths: [s3Bucket.presignedURLDuration, defaultCoolDown, defaultInstanceWarmup, "lifecycleHooks[*].heartbeatTimeout", nodeDrainGracePeriod]
    reason: CAPA's webhook writes a duration back in Go's spelling.
    source: cluster-api-provider-aws exp/api/v1beta2/types.go
    cases: [{at: spec.s3Bucket.presignedURLDuration, live: 30m0s, noise: 30m, real: 30s}]
  - id: aws/pool-timing-default
    type: filled
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachinePool]
    paths: ["spec.{defaultCoolDown,defaultInstanceWarmup}"]
    value: 5m0s
    blanks: ["${*}"]
    when: {test: under-a-second}
    reason: CAPA turns a time under one second into five minutes.
    source: cluster-api-provider-aws exp/webhooks/awsmachinepool_webhook.go
    cases: [{at: spec.defaultCoolDown, live: 5m0s, noise: 0s, real: 1s}]
  - id: aws/eks-version
    type: equivalent
    comparator: version-minor
    rewrite: opt-in
    kinds: *eks
    paths: [version]
    reason: EKS takes only a major and a minor version, and CAPA up to v1.5 stores no more.
    source: "cluster-api-provider-aws#3594, #3682"
    cases: [{at: spec.version, live: v1.22, noise: 1.22.10, real: v1.23.0}]
  - id: aws/generated-names
    type: filled
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane, "infrastructure.cluster.x-k8s.io/{AWSManagedMachinePool,AWSFargateProfile}"]
    paths: ["spec.{eksClusterName,eksNodegroupName,profileName}"]
    reason: CAPA derives the name in AWS from the namespace and the name.
    source: cluster-api-provider-aws pkg/eks/eks.go
    cases: [{at: spec.eksClusterName, live: fleet_example, noise: "", real: other}]
  - id: aws/pool-fields
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSManagedMachinePool,AWSMachinePool,AWSFargateProfile,ROSAMachinePool}"]
    paths: ["spec.{roleName,providerID,providerIDList,availabilityZone}"]
    reason: CAPA records the role, the group, its zone and its instances.
    source: cluster-api-provider-aws exp/controllers, pkg/cloud/services/eks/roles.go
    cases: [{at: spec.roleName, live: stock, noise: "", real: mine}]

  - id: aws/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachineTemplate,AWSClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-aws webhooks/awsmachinetemplate_webhook.go
    cases: [{at: spec.template.spec.instanceType, live: a, real: b}]
  - id: aws/first-metadata-options
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachineTemplate]
    paths: ["spec.template.spec.instanceMetadataOptions.**"]
    when: {live: {spec.template.spec.instanceMetadataOptions: null}}
    reason: A template that had no instanceMetadataOptions may gain them. Only new machines get them.
    source: cluster-api-provider-aws webhooks/awsmachinetemplate_webhook.go
    cases: [{at: spec.template.spec, live: {}, real: {instanceMetadataOptions: {httpTokens: required}}}]
  - id: aws/eks-upgrade
    type: impact
    effect: in-place
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: [spec.version]
    reason: EKS upgrades its control plane, which has no machines of yours. Workers follow only when their own version changes.
    source: cluster-api-provider-aws pkg/cloud/services/eks/cluster.go
    cases: [{at: spec.version, live: v1.32, real: v1.33}]
  - id: aws/eks-in-place
    type: impact
    effect: in-place
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.{addons,logging,endpointAccess,accessEntries,iamAuthenticatorConfig,upgradePolicy}.**"]
    reason: CAPA updates the EKS cluster, and no machine is replaced.
    source: cluster-api-provider-aws pkg/cloud/services/eks/cluster.go
    cases: [{at: spec.logging.audit, live: false, real: true}]
  - id: aws/immutable-fields
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane, infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{region,eksClusterName}"]
    reason: CAPA refuses the update. Another region or name needs another cluster.
    source: cluster-api-provider-aws controlplane/eks/webhooks/awsmanagedcontrolplane_webhook.go
    cases: [{at: spec.region, live: a, real: b}]
  - id: aws/immutable-node-group
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.{eksNodegroupName,subnetIDs,diskSize,amiType,remoteAccess,availabilityZones,availabilityZoneSubnetType}.**"]
    reason: CAPA refuses the update. Make a pool with a new name.
    source: cluster-api-provider-aws exp/webhooks/awsmanagedmachinepool_webhook.go
    cases: [{at: spec.diskSize, live: 20, real: 40}]
  - id: aws/pool-bounds
    type: impact
    effect: scale
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSManagedMachinePool,AWSMachinePool}"]
    paths: ["spec.scaling.**", "spec.{minSize,maxSize}"]
    reason: The group's bounds change, which may add or remove machines.
    source: cluster-api-provider-aws pkg/cloud/services/eks/nodegroup.go
    cases: [{at: spec.scaling.maxSize, live: 2, real: 4}]
  - id: aws/launch-template
    type: impact
    effect: rollout
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachinePool,AWSManagedMachinePool}"]
    paths: ["spec.awsLaunchTemplate.**", spec.amiVersion]
    reason: A new launch template version or image may replace the pool's machines.
    source: cluster-api-provider-aws pkg/cloud/services/ec2/launchtemplate.go
    cases: [{at: spec.awsLaunchTemplate.instanceType, live: a, real: b}]
  - id: aws/class-bootstrap-template
    type: impact
    effect: rollout
    kinds: ["bootstrap.cluster.x-k8s.io/{EKSConfigTemplate,NodeadmConfigTemplate}"]
    paths: ["spec.template.**"]
    when: {test: used-by-class}
    reason: A ClusterClass uses this template, so each of its Clusters gets a new copy and may replace machines.
    source: kubernetes-sigs/cluster-api reconcile_state.go, reconcileReferencedTemplate
    cases:
      - {at: spec.template.spec.containerRuntime, live: a, real: b,
         context: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, metadata: {name: a, namespace: fleet},
                    spec: {x: {templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate, name: example}}}}]}
  - id: aws/rosa-version-gate
    type: delegated
    kinds: [controlplane.cluster.x-k8s.io/ROSAControlPlane]
    paths: [spec.versionGate]
    value: WaitForAcknowledge
    when: {desired: {spec: {versionGate: Acknowledge, version: "${spec.version}"}}, live: {status.version: ["${spec.version}", null]}}
    reason: CAPA withdraws an acknowledgement once no upgrade is due.
    source: cluster-api-provider-aws controlplane/rosa/controllers/rosacontrolplane_controller.go
    cases: [{at: spec, live: {version: 4.1.0, versionGate: WaitForAcknowledge}, noise: {version: 4.1.0, versionGate: Acknowledge},
             real: {version: 4.1.0, versionGate: AlwaysAcknowledge}}]
  - id: aws/immutable-once-set
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: [spec.network.vpc.id]
    when: {live: {spec.network.vpc.id: "${*}"}}
    reason: CAPA refuses the update. This needs another cluster.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.network.vpc.id, live: vpc-a, real: vpc-b}]
  - id: aws/cluster-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths:
      - "spec.{additionalTags,bastion,s3Bucket,kubeProxy,vpcCni,roleAdditionalPolicies}.**"
      - "spec.network.{subnets[*].tags,vpc.tags,cni,additionalControlPlaneIngressRules,additionalNodeIngressRules}.**"
      - "spec.controlPlaneLoadBalancer.{ingressRules,additionalSecurityGroups,additionalListeners,crossZoneLoadBalancing,healthCheck}.**"
    reason: This changes the cluster's own resources or reaches only later machines.
    source: cluster-api-provider-aws controllers/awscluster_controller.go
    cases: [{at: spec.additionalTags.team, live: a, real: b}]
  - id: aws/pool-in-place
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSManagedMachinePool,AWSMachinePool}"]
    paths: ["spec.{labels,taints,updateConfig,nodeRepairConfig,roleAdditionalPolicies,lifecycleHooks,refreshPreferences,suspendProcesses,capacityRebalance,defaultCoolDown}.**"]
    reason: CAPA updates the node group or the scaling group as it stands.
    source: cluster-api-provider-aws pkg/cloud/services/eks/nodegroup.go, exp/controllers/awsmachinepool_controller.go
    cases: [{at: spec.labels.team, live: a, real: b}]
  - id: aws/pool-tags
    type: impact
    effect: rollout
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachinePool,AWSManagedMachinePool}"]
    paths: ["spec.additionalTags.**"]
    may_roll: true
    reason: If the pool has a launch template, new tags make a new version of it, and that may roll its instances.
    source: &launch-templates cluster-api-provider-aws pkg/cloud/services/ec2/launchtemplate.go
    cases: [{at: spec.additionalTags.team, live: a, real: b}]
  - id: aws/inherited-tags
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.additionalTags.**"]
    when: {test: {beside: {kind: infrastructure.cluster.x-k8s.io/AWSMachinePool}}}
    may_roll: true
    reason: A cluster's AWSMachinePools inherit its tags, and that may roll their instances.
    source: *launch-templates
    cases:
      - {at: spec.additionalTags.team, live: a, real: b,
         context: [{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool, metadata: {name: a, namespace: fleet}}]}

  - id: aws/immutable-template-metadata
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSClusterTemplate]
    paths: ["spec.template.metadata.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-aws webhooks/awsclustertemplate_webhook.go
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]

  - id: aws/immutable-endpoint
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.controlPlaneEndpoint.**"]
    when: {test: was-set}
    reason: CAPA refuses the update. This needs another cluster.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneEndpoint.host, live: a, real: b}]

  - id: aws/immutable-load-balancer
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.{scheme,name,targetGroupIPType}"]
    reason: CAPA refuses the update. This needs another cluster.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.name, live: a, real: b}]

  - id: aws/immutable-health-check
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.healthCheckProtocol"]
    when: {live: {.loadBalancerType: [nlb, alb, elb, disabled]}}
    reason: CAPA refuses the update, except for a classic load balancer.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer, live: {loadBalancerType: nlb, healthCheckProtocol: TCP}, real: {loadBalancerType: nlb, healthCheckProtocol: HTTPS}}]

  - id: aws/load-balancer-disabled
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.loadBalancerType"]
    when: {desired: {.loadBalancerType: disabled}}
    reason: CAPA lets no load balancer become disabled.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.loadBalancerType, live: nlb, real: disabled}]

  - id: aws/load-balancer-enabled
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.loadBalancerType"]
    when: {live: {.loadBalancerType: disabled}}
    reason: CAPA lets no disabled load balancer be enabled.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.loadBalancerType, live: disabled, real: nlb}]

  - id: aws/load-balancer-type
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ["spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.loadBalancerType"]
    reason: The cluster's endpoint cannot change, so it stays at the load balancer that it has.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: spec.controlPlaneLoadBalancer.loadBalancerType, live: classic, real: nlb}]

  - id: aws/still-externally-managed
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster]
    paths: ['metadata.annotations["cluster.x-k8s.io/managed-by"]']
    when: {test: removed}
    reason: CAPA does not take over a cluster that something else manages.
    source: cluster-api-provider-aws webhooks/awscluster_webhook.go
    cases: [{at: metadata.annotations, live: {cluster.x-k8s.io/managed-by: a}, applied: {cluster.x-k8s.io/managed-by: a}, real: null}]

  - id: aws/eks-template-region
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate]
    paths: [spec.template.spec.region]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.template.spec.region, live: a, real: b}]

  - id: aws/eks-encryption-key
    type: impact
    effect: immutable
    kinds:
      controlplane.cluster.x-k8s.io/AWSManagedControlPlane: spec
      controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate: spec.template.spec
    paths: [encryptionConfig.provider]
    when: {test: was-set}
    reason: CAPA refuses to change or remove the key once secrets are encrypted.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.encryptionConfig.provider, live: a, real: b}]

  - id: aws/eks-downgrade
    type: impact
    effect: refused
    kinds:
      controlplane.cluster.x-k8s.io/AWSManagedControlPlane: spec
      controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate: spec.template.spec
    paths: [version]
    when: {test: lowers-minor}
    reason: An EKS cluster cannot go back to an earlier minor version.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.version, live: v1.33, real: v1.32}]

  - id: aws/eks-ip-family
    type: impact
    effect: refused
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.network.vpc.ipv6.**"]
    when: {test: {comes-or-goes: {path: spec.network.vpc.ipv6}}}
    reason: CAPA refuses to change the IP family.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.network.vpc, live: {id: a}, real: {id: a, ipv6: {poolId: a}}}]

  - id: aws/eks-access-removed
    type: impact
    effect: refused
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.accessConfig.**"]
    when: {test: {goes: {path: spec.accessConfig}}}
    reason: CAPA refuses to remove accessConfig.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.accessConfig, live: {authenticationMode: api}, applied: {authenticationMode: api}, real: null}]

  - id: aws/eks-access-api
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: [spec.accessConfig.authenticationMode]
    when: {live: {.authenticationMode: api}}
    reason: The authentication mode cannot go back.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.accessConfig.authenticationMode, live: api, real: api_and_config_map}]

  - id: aws/eks-access-config-map
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: [spec.accessConfig.authenticationMode]
    when: {live: {.authenticationMode: api_and_config_map}, desired: {.authenticationMode: config_map}}
    reason: The authentication mode cannot go back.
    source: cluster-api-provider-aws controlplane/eks/webhooks
    cases: [{at: spec.accessConfig.authenticationMode, live: api_and_config_map, real: config_map}]

  - id: aws/cluster-resources
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths:
      - "spec.{identityRef,partition,accessConfig,associateOIDCProvider,encryptionConfig,oidcIdentityProviderConfig,secondaryCidrBlock,tokenMethod}.**"
      - "spec.network.{nodePortIngressRuleCidrBlocks,subnets,vpc.secondaryCidrBlocks,vpc.emptyRoutesDefaultVPCSecurityGroup}.**"
      - "spec.{controlPlaneLoadBalancer,secondaryControlPlaneLoadBalancer}.**"
    reason: CAPA changes the cluster's own resources, and replaces no machine.
    source: cluster-api-provider-aws controllers/awscluster_controller.go, pkg/cloud/services/eks
    cases: [{at: spec.identityRef.name, live: a, real: b}]

  - id: aws/made-once
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane, infrastructure.cluster.x-k8s.io/AWSManagedCluster, infrastructure.cluster.x-k8s.io/ROSACluster]
    paths:
      - "spec.{controlPlaneEndpoint,bootstrapSelfManagedAddons,restrictPrivateSubnets,roleName,rolePath,rolePermissionsBoundary}.**"
      - "spec.{accessConfig.bootstrapClusterCreatorAdminPermissions,network.vpc}.**"
      - "spec.network.subnets[*].{availabilityZone,cidrBlock,ipv6CidrBlock,isIpv6,zoneType,parentZoneName}"
    reason: CAPA reads this only when it creates the resource, so the one that exists keeps what it has.
    source: cluster-api-provider-aws pkg/cloud/services/network, pkg/cloud/services/eks/cluster.go
    cases: [{at: spec.network.vpc.cidrBlock, live: a, real: b}]

  - id: aws/machine-defaults
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.{sshKeyName,imageLookupBaseOS,imageLookupFormat,imageLookupOrg,network.securityGroupOverrides}.**"]
    reason: This reaches only machines that are made later.
    source: cluster-api-provider-aws pkg/cloud/services/ec2/instances.go
    cases: [{at: spec.sshKeyName, live: a, real: b}]

  - id: aws/inherited-image
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.{imageLookupBaseOS,imageLookupFormat,imageLookupOrg,network.securityGroupOverrides}.**"]
    when: {test: {beside: {kind: infrastructure.cluster.x-k8s.io/AWSMachinePool}}}
    may_roll: true
    reason: A cluster's AWSMachinePools inherit this, and that may roll their instances.
    source: *launch-templates
    cases: [{at: spec.imageLookupOrg, live: a, real: b,
             context: [{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool, metadata: {name: a, namespace: fleet}}]}]

  - id: aws/refresh-disabled
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachinePool]
    paths: ["spec.{awsLaunchTemplate,additionalTags}.**"]
    when: {desired: {spec.refreshPreferences.disable: true}}
    reason: The instance refresh is disabled, so the instances that exist stay until you refresh or replace them.
    source: cluster-api-provider-aws exp/controllers/awsmachinepool_controller.go
    cases: [{at: spec.awsLaunchTemplate.instanceType, both: {spec: {refreshPreferences: {disable: true}}}, live: a, real: b}]

  - id: aws/pool-refresh-disabled
    type: impact
    effect: deferred
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: ["spec.template.spec.{version,bootstrap}.**"]
    when: {test: {infrastructure-has: {path: spec.refreshPreferences.disable}}}
    reason: Its AWSMachinePool's instance refresh is disabled, so the instances that exist stay until you refresh or replace them.
    source: cluster-api-provider-aws exp/controllers/awsmachinepool_controller.go
    cases: [{at: spec.template.spec.version, live: v1.32.4, real: v1.33.1,
             both: {spec: {template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: a}}}}},
             context: [{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool, metadata: {name: a, namespace: fleet},
                        spec: {refreshPreferences: {disable: true}}}]}]

  - id: aws/launch-template-not-compared
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachinePool, infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.awsLaunchTemplate.{rootVolume,nonRootVolumes,marketType,capacityReservationPreference,versionNumber}.**"]
    reason: CAPA makes no new launch template version for this. The instances that exist get it only with the next edit that rolls them.
    source: *launch-templates
    cases: [{at: spec.awsLaunchTemplate.rootVolume.size, live: 20, real: 40}]

  - id: aws/pool-later-instances
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachinePool]
    paths: ["spec.{availabilityZoneSubnetType,defaultInstanceWarmup,ignition,mixedInstancesPolicy}.**"]
    reason: The instances that exist stay, and at most those that are made later get this.
    source: cluster-api-provider-aws exp/controllers/awsmachinepool_controller.go
    cases: [{at: spec.ignition.version, live: a, real: b}]

  - id: aws/pool-zones
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/AWSMachinePool]
    paths: ["spec.{availabilityZones,subnets}.**"]
    may_roll: true
    reason: The scaling group moves to other subnets, and AWS may replace instances to balance them.
    source: cluster-api-provider-aws exp/controllers/awsmachinepool_controller.go
    cases: [{at: spec.availabilityZones, live: [a], real: [b]}]

  - id: aws/node-group-once-set
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.{roleName,capacityType}"]
    when: {test: was-set}
    reason: CAPA refuses the update. Make a pool with a new name.
    source: cluster-api-provider-aws exp/webhooks
    cases: [{at: spec.roleName, live: a, real: b}]

  - id: aws/node-group-launch-template
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.awsLaunchTemplate.**"]
    when: {test: {comes-or-goes: {path: spec.awsLaunchTemplate}}}
    reason: A node group can neither gain a launch template nor lose it. Make a pool with a new name.
    source: cluster-api-provider-aws exp/webhooks
    cases: [{at: spec, live: {amiVersion: a}, real: {amiVersion: a, awsLaunchTemplate: {instanceType: a}}}]

  - id: aws/node-group-launch-template-name
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: [spec.awsLaunchTemplate.name]
    reason: CAPA refuses the update. Make a pool with a new name.
    source: cluster-api-provider-aws exp/webhooks
    cases: [{at: spec.awsLaunchTemplate.name, live: a, real: b}]

  - id: aws/node-group-made-once
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.{instanceType,capacityType,roleName,rolePath,rolePermissionsBoundary}"]
    reason: CAPA reads this only when it creates the node group, so the existing one keeps what it has. Make a pool with a new name.
    source: cluster-api-provider-aws issue 3689, pkg/cloud/services/eks/nodegroup.go
    cases: [{at: spec.instanceType, live: a, real: b}]

  - id: aws/immutable-whole
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachine,AWSFargateProfile,AWSClusterControllerIdentity}"]
    paths: ["spec.**"]
    reason: CAPA refuses the update. Make an object with a new name.
    source: cluster-api-provider-aws webhooks, exp/webhooks
    cases: [{at: spec.instanceType, live: a, real: b}]

  - id: aws/machine-in-place
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachine,AWSFargateProfile}"]
    paths: ["spec.{additionalTags,additionalSecurityGroups,providerID,instanceID}.**"]
    reason: CAPA updates the resource as it stands.
    source: cluster-api-provider-aws webhooks/awsmachine_webhook.go
    cases: [{at: spec.additionalTags.team, live: a, real: b}]

  - id: aws/identity-secret
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/AWSClusterStaticIdentity]
    paths: [spec.secretRef]
    reason: CAPA refuses the update. Make an identity with a new name.
    source: cluster-api-provider-aws webhooks/awsclusterstaticidentity_webhook.go
    cases: [{at: spec.secretRef, live: a, real: b}]

  - id: aws/identity-source
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AWSClusterRoleIdentity]
    paths: ["spec.sourceIdentityRef.**"]
    when: {test: {goes: {path: spec.sourceIdentityRef}}}
    reason: CAPA refuses to remove the source identity.
    source: cluster-api-provider-aws webhooks/awsclusterroleidentity_webhook.go
    cases: [{at: spec.sourceIdentityRef, live: {name: a}, applied: {name: a}, real: null}]

  - id: aws/identities
    type: impact
    effect: in-place
    kinds: ["infrastructure.cluster.x-k8s.io/{AWSClusterRoleIdentity,AWSClusterStaticIdentity}"]
    paths: ["spec.{allowedNamespaces,durationSeconds,externalID,inlinePolicy,policyARNs,roleARN,sessionName,sourceIdentityRef}.**"]
    reason: This changes only how CAPA reaches AWS.
    source: cluster-api-provider-aws pkg/cloud/scope/session.go
    cases: [{at: spec.roleARN, live: a, real: b}]

  - id: aws/eks-config
    type: impact
    effect: deferred
    kinds: ["bootstrap.cluster.x-k8s.io/{EKSConfig,NodeadmConfig}"]
    paths:
      - "spec.{apiRetryAttempts,boostrapCommandOverride,containerRuntime,containerd,diskSetup,dnsClusterIP,dockerConfigJson,featureGates,files}.**"
      - "spec.{kubelet,kubeletExtraArgs,mounts,ntp,pauseContainer,pre*Commands,postBootstrapCommands,serviceIPV6Cidr,useMaxPods,users}.**"
    reason: A machine reads this once, when it boots. Give the config a new name to roll it out.
    source: *launch-templates
    cases: [{at: spec.containerRuntime, live: a, real: b}]

  - id: aws/rosa-immutable
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/ROSAControlPlane, infrastructure.cluster.x-k8s.io/ROSANetwork]
    paths:
      - "spec.{rosaClusterName,domainPrefix,fips,oidcID,enableExternalAuthProviders,billingAccount,provisionShardID}"
      - "spec.{stackName,availabilityZoneCount}"
    when: {test: was-set}
    reason: The CRD refuses the update.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.domainPrefix, live: a, real: b}]

  - id: aws/rosa-in-place
    type: impact
    effect: in-place
    kinds: [controlplane.cluster.x-k8s.io/ROSAControlPlane, infrastructure.cluster.x-k8s.io/ROSARoleConfig, infrastructure.cluster.x-k8s.io/ROSANetwork]
    paths:
      - "spec.{version,versionGate,channel,channelGroup,auditLogRoleARN,autoNode,clusterRegistryConfig,externalAuthProviders}.**"
      - "spec.{cloudWatchlogForwarder,s3LogForwarder,credentialsSecretRef,identityRef}.**"
    reason: ROSA updates its hosted control plane, and no machine is replaced.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.channel, live: a, real: b}]

  - id: aws/rosa-made-once
    type: impact
    effect: deferred
    kinds: [controlplane.cluster.x-k8s.io/ROSAControlPlane, infrastructure.cluster.x-k8s.io/ROSARoleConfig, infrastructure.cluster.x-k8s.io/ROSANetwork]
    paths:
      - "spec.{additionalTags,availabilityZones,controlPlaneEndpoint,defaultMachinePoolSpec,endpointAccess,etcdEncryptionKMSARN,network,region,subnets}.**"
      - "spec.{installerRoleARN,supportRoleARN,workerRoleARN,rolesRef,rosaNetworkRef,rosaRoleConfigRef,cidrBlock,stackTags}.**"
      - "spec.{accountRoleConfig,oidcProviderType,operatorRoleConfig}.**"
      - "spec.{rosaClusterName,domainPrefix,fips,oidcID,enableExternalAuthProviders,billingAccount,provisionShardID,stackName,availabilityZoneCount}"
    reason: CAPA reads this only when it creates the resource, so the one that exists keeps what it has.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.region, live: a, real: b}]

  - id: aws/rosa-pool-immutable
    type: impact
    effect: immutable
    kinds: [infrastructure.cluster.x-k8s.io/ROSAMachinePool]
    paths: ["spec.{nodePoolName,subnet,additionalSecurityGroups,additionalTags}.**"]
    reason: CAPA refuses the update. Make a pool with a new name.
    source: cluster-api-provider-aws exp/webhooks
    cases: [{at: spec.subnet, live: a, real: b}]

  - id: aws/rosa-pool-rollout
    type: impact
    effect: rollout
    kinds: [infrastructure.cluster.x-k8s.io/ROSAMachinePool]
    paths: ["spec.{version,tuningConfigs}.**"]
    may_roll: true
    reason: ROSA may replace the pool's machines.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.version, live: a, real: b}]

  - id: aws/rosa-pool-bounds
    type: impact
    effect: scale
    kinds: [infrastructure.cluster.x-k8s.io/ROSAMachinePool]
    paths: ["spec.autoscaling.**"]
    reason: The pool's bounds change, which may add or remove machines.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.autoscaling.maxReplicas, live: 3, real: 2}]

  - id: aws/rosa-pool-in-place
    type: impact
    effect: in-place
    kinds: [infrastructure.cluster.x-k8s.io/ROSAMachinePool]
    paths: ["spec.{autoRepair,nodeDrainGracePeriod,updateConfig}.**"]
    reason: ROSA updates the pool as it stands.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.autoRepair, live: true, real: false}]

  - id: aws/rosa-pool-later
    type: impact
    effect: deferred
    kinds: [infrastructure.cluster.x-k8s.io/ROSAMachinePool]
    paths: ["spec.{availabilityZone,capacityReservationID,imageType,instanceType,labels,taints,volumeSize}.**"]
    reason: The machines that exist do not get this. Make a pool with a new name.
    source: cluster-api-provider-aws controlplane/rosa, exp/controllers
    cases: [{at: spec.instanceType, live: a, real: b}]

  - id: aws/tag-value
    type: impact
    effect: refused
    kinds: &tagged
      infrastructure.cluster.x-k8s.io/{AWSCluster,AWSMachine,AWSMachinePool,AWSManagedMachinePool,AWSFargateProfile,ROSAMachinePool}: spec
      controlplane.cluster.x-k8s.io/{AWSManagedControlPlane,ROSAControlPlane}: spec
      infrastructure.cluster.x-k8s.io/AWSMachineTemplate: spec.template.spec
      controlplane.cluster.x-k8s.io/AWSManagedControlPlaneTemplate: spec.template.spec
    paths: ["additionalTags.*"]
    when: {test: {unlike: {pattern: '[-\w\s.:=+@/]{0,256}'}}}
    reason: "A tag's value holds up to 256 letters, digits, spaces and `_ . : / = + - @`."
    source: api/v1beta2/tags.go
    cases: [{at: spec.additionalTags.owners, live: a, real: "a,b"}]

  - id: aws/tag-key
    type: impact
    effect: refused
    kinds: *tagged
    paths: ["additionalTags.*"]
    when: {test: {key-unlike: {pattern: '[-\w\s.:=+@/]{1,128}'}}}
    reason: "A tag's key holds up to 128 letters, digits, spaces and `_ . : / = + - @`."
    source: api/v1beta2/tags.go
    cases: [{at: spec.additionalTags, real: {"a,b": c}}]

  - id: aws/reserved-tag
    type: impact
    effect: refused
    kinds: *tagged
    paths: ["additionalTags.*"]
    when: {test: {key-unlike: {pattern: '(?s).{0,3}|[^a].*|a[^w].*|aw[^s].*|aws[^:].*'}}}
    reason: "AWS keeps the tags that start with `aws:` for itself."
    source: api/v1beta2/tags.go
    cases: [{at: spec.additionalTags, real: {"aws:team": a}}]

  - id: aws/bastion-cidr
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AWSCluster, controlplane.cluster.x-k8s.io/AWSManagedControlPlane]
    paths: ["spec.bastion.allowedCIDRBlocks.**"]
    when: {test: no-cidr}
    reason: Each block must be a CIDR, such as 10.0.0.0/16.
    source: api/v1beta2/bastion.go
    cases: [{at: spec.bastion.allowedCIDRBlocks, live: [10.0.0.0/16], real: [10.0.0.1]}]

  - id: aws/node-group-bounds
    type: impact
    effect: refused
    kinds: [infrastructure.cluster.x-k8s.io/AWSManagedMachinePool]
    paths: ["spec.scaling.{minSize,maxSize}"]
    when: {test: {exceeds: {one: .minSize, other: .maxSize}}}
    reason: minSize cannot be above maxSize.
    source: validateScaling in the AWSManagedMachinePool webhook
    cases: [{at: spec.scaling, live: {minSize: 1, maxSize: 3}, real: {minSize: 5, maxSize: 3}}]
