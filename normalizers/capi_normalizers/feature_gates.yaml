# Which controller reads which feature gate, and what needs it. Read from each project's feature/feature.go and webhooks.
#
# A gate's `default` is the binary's, which applies when the flag does not name it; `on_from` is the release that
# turned it on and made it beta. `since` and `until` bound the releases that have the gate, a null
# default is unknown, and with `requires` off the controller does not start. A need applies to its `kinds`, and if it
# has `paths` only where one of them is set (to `value`, if that is given).
define:
  ignition: &ignition {variable: EXP_KUBEADM_BOOTSTRAP_FORMAT_IGNITION, stage: Alpha, default: false}
  topology: &topology {variable: CLUSTER_TOPOLOGY, stage: Alpha, default: false}
  pools: &pools {variable: EXP_MACHINE_POOL, stage: Alpha, default: false, on_from: 1.7.0}
  taints: &taints {variable: EXP_MACHINE_TAINT_PROPAGATION, stage: Alpha, default: false}
  planes: &planes ["controlplane.cluster.x-k8s.io/{KubeadmControlPlane,KubeadmControlPlaneTemplate}"]
  plane-ignition: &plane-ignition
    - {kinds: *planes, paths: ["spec.{,template.spec.}kubeadmConfigSpec.format"], value: ignition}
    - {kinds: *planes, paths: ["spec.{,template.spec.}kubeadmConfigSpec.ignition"]}
  configs: &configs ["bootstrap.cluster.x-k8s.io/{KubeadmConfig,KubeadmConfigTemplate}"]
  refused: &refused its webhook refuses the object
  unserved: &unserved it starts neither the controller nor the webhook for the kind
controllers:
  cluster-api:
    ClusterTopology:
      <<: *topology
      outcome: *refused
      needs: [{kinds: [cluster.x-k8s.io/ClusterClass]}, {kinds: [cluster.x-k8s.io/Cluster], paths: [spec.topology]}]
    MachinePool: {<<: *pools, outcome: *refused, needs: [{kinds: [cluster.x-k8s.io/MachinePool]}]}
    RuntimeSDK:
      {variable: EXP_RUNTIME_SDK, stage: Alpha, default: false, outcome: *refused,
       needs: [{kinds: [runtime.cluster.x-k8s.io/ExtensionConfig]}, {kinds: [cluster.x-k8s.io/ClusterClass], paths: ["spec.patches[*].external"]}]}
    ClusterResourceSet:
      {variable: EXP_CLUSTER_RESOURCE_SET, stage: Beta, default: true, until: 1.12.0, outcome: *refused,
       needs: [{kinds: ["addons.cluster.x-k8s.io/{ClusterResourceSet,ClusterResourceSetBinding}"]}]}
    MachineTaintPropagation:
      <<: *taints
      since: 1.12.0
      outcome: *refused
      needs:
        - {kinds: ["cluster.x-k8s.io/{Machine,MachineSet,MachineDeployment}"], paths: ["spec.{,template.spec.}taints"]}
        - {kinds: ["cluster.x-k8s.io/{Cluster,ClusterClass}"], paths: ["spec.{,topology.}{controlPlane,workers.*[*]}.taints"]}
  control-plane-kubeadm:
    ClusterTopology: {<<: *topology, outcome: *refused, needs: [{kinds: [controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate]}]}
    KubeadmBootstrapFormatIgnition: {<<: *ignition, outcome: *refused, needs: *plane-ignition}
    MachineTaintPropagation:
      {<<: *taints, since: 1.13.0, outcome: *refused, needs: [{kinds: *planes, paths: ["spec.{,template.spec.}machineTemplate.{,spec.}taints"]}]}
  bootstrap-kubeadm:
    KubeadmBootstrapFormatIgnition:
      <<: *ignition
      outcome: its webhook refuses the bootstrap config
      needs:
        - {kinds: *configs, paths: ["spec.{,template.spec.}format"], value: ignition}
        - {kinds: *configs, paths: ["spec.{,template.spec.}ignition"]}
        - {kinds: *planes, paths: ["spec.{,template.spec.}kubeadmConfigSpec.format"], value: ignition}
        - {kinds: *planes, paths: ["spec.{,template.spec.}kubeadmConfigSpec.ignition"]}
    MachinePool:
      {<<: *pools, outcome: it never acts on the pool's bootstrap config,
       needs: [{kinds: [cluster.x-k8s.io/MachinePool], paths: [spec.template.spec.bootstrap.configRef.kind], value: KubeadmConfig}]}
  infrastructure-docker:
    ClusterTopology: {<<: *topology, outcome: *refused, needs: [{kinds: ["infrastructure.cluster.x-k8s.io/{DockerClusterTemplate,DevClusterTemplate}"]}]}
  infrastructure-aws:
    EKS:
      {variable: CAPA_EKS, stage: Beta, default: true, outcome: *unserved,
       needs: [{kinds: ["controlplane.cluster.x-k8s.io/{AWSManagedControlPlane,AWSManagedControlPlaneTemplate}",
                        "infrastructure.cluster.x-k8s.io/{AWSManagedCluster,AWSManagedMachinePool,AWSFargateProfile}",
                        "bootstrap.cluster.x-k8s.io/{EKSConfig,EKSConfigTemplate,NodeadmConfig,NodeadmConfigTemplate}"]}]}
    MachinePool:
      {variable: EXP_MACHINE_POOL, stage: Beta, default: null, on_from: 2.11.0, outcome: *unserved,
       needs: [{kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachinePool,AWSManagedMachinePool}"]}]}
    EKSFargate: {variable: EXP_EKS_FARGATE, stage: Alpha, default: false, outcome: *unserved, needs: [{kinds: [infrastructure.cluster.x-k8s.io/AWSFargateProfile]}]}
    ROSA:
      {variable: EXP_ROSA, stage: Alpha, default: false, outcome: *unserved,
       needs: [{kinds: [controlplane.cluster.x-k8s.io/ROSAControlPlane, "infrastructure.cluster.x-k8s.io/{ROSACluster,ROSAMachinePool,ROSANetwork,ROSARoleConfig}"]}]}
    EKSAllowAddRoles:
      {variable: CAPA_EKS_ADD_ROLES, stage: Beta, default: false, requires: EKSEnableIAM,
       outcome: it fails to reconcile the role if it manages it,
       needs: [{kinds: [controlplane.cluster.x-k8s.io/AWSManagedControlPlane, infrastructure.cluster.x-k8s.io/AWSManagedMachinePool], paths: [spec.roleAdditionalPolicies]}]}
    EKSEnableIAM: {variable: CAPA_EKS_IAM, stage: Beta, default: false, needs: []}
    BootstrapFormatIgnition:
      {variable: EXP_BOOTSTRAP_FORMAT_IGNITION, stage: Alpha, default: false, outcome: *refused,
       needs: [{kinds: ["infrastructure.cluster.x-k8s.io/{AWSMachine,AWSMachineTemplate,AWSMachinePool}"], paths: ["spec.{,template.spec.}ignition"]}]}
  infrastructure-azure:
    MachinePool:
      {variable: EXP_MACHINE_POOL, stage: Beta, default: true, outcome: *unserved,
       needs: [{kinds: ["infrastructure.cluster.x-k8s.io/{AzureMachinePool,AzureManagedCluster,AzureManagedControlPlane,AzureManagedMachinePool,AzureManagedClusterTemplate,AzureManagedControlPlaneTemplate,AzureManagedMachinePoolTemplate}"]}]}
    ASOAPI:
      {variable: EXP_ASO_API, stage: GA, default: true, outcome: *unserved,
       needs: [{kinds: ["infrastructure.cluster.x-k8s.io/AzureASOManaged{Cluster,ControlPlane,MachinePool}{,Template}"]}]}
    EdgeZone:
      {variable: EXP_EDGEZONE, stage: Alpha, default: false, outcome: *refused,
       needs: [{kinds: [infrastructure.cluster.x-k8s.io/AzureCluster], paths: [spec.extendedLocation]}]}
  infrastructure-gcp:
    GKE:
      {variable: EXP_CAPG_GKE, stage: Alpha, default: false, outcome: *unserved,
       needs: [{kinds: ["infrastructure.cluster.x-k8s.io/GCPManaged{Cluster,ControlPlane,MachinePool}{,Template}"]}]}
    MachinePool: {variable: EXP_MACHINE_POOL, stage: Beta, default: null, outcome: *unserved, needs: [{kinds: [infrastructure.cluster.x-k8s.io/GCPMachinePool]}]}
