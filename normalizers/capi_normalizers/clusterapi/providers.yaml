# What each provider's releases serve, by the label that clusterctl gives the provider.
#
# `kinds` are those whose CRDs it installs. `stops_serving` gives each API version the first release without it, and
# `contracts` each contract the first release that implements it. Nothing is known of releases after the minor `newest`,
# but for what upstream has announced. All was read from metadata.yaml and config/crd/bases at the first tag of each minor.

# What clusterctl puts before a provider's name to make its label, by the operator's kind.
prefixes:
  CoreProvider: ""
  BootstrapProvider: bootstrap-
  ControlPlaneProvider: control-plane-
  InfrastructureProvider: infrastructure-
  AddonProvider: addon-
  IPAMProvider: ipam-
  RuntimeExtensionProvider: runtime-extension-

# The releases of the core provider that work with each contract (cluster-api docs/book/src/reference/versions.md).
core_accepts: {v1beta1: ">=1.0.0 <1.16.0", v1beta2: ">=1.11.0"}

# Templates whose webhook takes the topology controller's dry run for an edit, each with the release that was seen to.
refuses_dry_runs: {infrastructure.cluster.x-k8s.io/GCPMachineTemplate: infrastructure-gcp v1.12.0}

providers:
  cluster-api: &core
    source: kubernetes-sigs/cluster-api; for v1.16, issue 11920
    kinds: [cluster.x-k8s.io/*, addons.cluster.x-k8s.io/ClusterResourceSet*, ipam.cluster.x-k8s.io/IPAddress*]
    newest: v1.14.0
    contracts: {v1beta1: v1.0.0, v1beta2: v1.11.0}
    stops_serving: {v1alpha3: v1.5.0, v1alpha4: v1.6.0, v1beta1: v1.16.0}
  bootstrap-kubeadm: {<<: *core, kinds: [bootstrap.cluster.x-k8s.io/Kubeadm*]}
  control-plane-kubeadm: {<<: *core, kinds: [controlplane.cluster.x-k8s.io/Kubeadm*]}
  bootstrap-rke2: &rke2
    source: rancher/cluster-api-provider-rke2
    kinds: [bootstrap.cluster.x-k8s.io/RKE2*]
    newest: v0.25.0
    contracts: {v1beta1: v0.1.0, v1beta2: v0.22.0}
    stops_serving: {v1alpha1: v0.22.0}
  control-plane-rke2: {<<: *rke2, kinds: [controlplane.cluster.x-k8s.io/RKE2*]}
  infrastructure-aws:
    source: kubernetes-sigs/cluster-api-provider-aws
    kinds: ["*.cluster.x-k8s.io/AWS*", bootstrap.cluster.x-k8s.io/EKS*]
    newest: v2.11.0
    contracts: {v1beta1: v1.0.0}
    stops_serving: {v1alpha3: v2.0.0, v1alpha4: v2.0.0, v1beta1: v2.4.0}
  infrastructure-azure:
    source: kubernetes-sigs/cluster-api-provider-azure
    kinds: [infrastructure.cluster.x-k8s.io/Azure*]
    newest: v1.26.0
    contracts: {v1beta1: v1.0.0}
    stops_serving: {v1alpha3: v1.9.0, v1alpha4: v1.9.0}
  infrastructure-gcp:
    source: kubernetes-sigs/cluster-api-provider-gcp
    kinds: [infrastructure.cluster.x-k8s.io/GCP*]
    newest: v1.12.0
    contracts: {v1beta1: v1.0.0}
    stops_serving: {v1alpha3: v1.6.0, v1alpha4: v1.6.0}
  infrastructure-metal3:
    source: metal3-io/cluster-api-provider-metal3
    kinds: [infrastructure.cluster.x-k8s.io/Metal3*]
    newest: v1.13.0
    contracts: {v1beta1: v1.1.0, v1beta2: v1.13.0}
    stops_serving: {v1alpha4: v1.2.0, v1alpha5: v1.6.0}
  infrastructure-openstack:
    source: kubernetes-sigs/cluster-api-provider-openstack
    kinds: [infrastructure.cluster.x-k8s.io/OpenStack*]
    newest: v0.14.0
    contracts: {v1beta1: v0.5.0}
    stops_serving: {v1alpha3: v0.8.0, v1alpha4: v0.8.0, v1alpha5: v0.10.0, v1alpha6: v0.11.0, v1alpha7: v0.12.0}
  infrastructure-proxmox:
    source: ionos-cloud/cluster-api-provider-proxmox
    kinds: [infrastructure.cluster.x-k8s.io/Proxmox*]
    newest: v0.9.0
    contracts: {v1beta1: v0.1.0, v1beta2: v0.8.0}
    stops_serving: {}
  infrastructure-vsphere:
    source: kubernetes-sigs/cluster-api-provider-vsphere
    kinds: ["*infrastructure.cluster.x-k8s.io/VSphere*"]
    newest: v1.16.0
    contracts: {v1beta1: v1.0.0, v1beta2: v1.16.0}
    stops_serving: {v1alpha3: v1.9.0, v1alpha4: v1.9.0}
