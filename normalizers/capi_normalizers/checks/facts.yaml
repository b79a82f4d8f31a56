# Some of the names that clusterctl knows. The list there grows, so a name that is not here proves nothing.
built_in_providers: [cluster-api, kubeadm, aws, azure, gcp, oci, openstack, vsphere, docker, helm, in-cluster]

# The kinds whose v1beta1 ends with Cluster API v1.16 (kubernetes-sigs/cluster-api#11920).
ending_v1beta1:
  - cluster.x-k8s.io/{Cluster,ClusterClass,Machine,MachineSet,MachineDeployment,MachinePool,MachineHealthCheck,MachineDrainRule}
  - addons.cluster.x-k8s.io/ClusterResourceSet
  - bootstrap.cluster.x-k8s.io/{KubeadmConfig,KubeadmConfigTemplate}
  - controlplane.cluster.x-k8s.io/{KubeadmControlPlane,KubeadmControlPlaneTemplate}
