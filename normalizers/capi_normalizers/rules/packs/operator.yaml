format: 1
about: The Cluster API Operator. Sources are in kubernetes-sigs/cluster-api-operator.
define:
  providers: &providers
    - operator.cluster.x-k8s.io/{CoreProvider,BootstrapProvider,ControlPlaneProvider,InfrastructureProvider,AddonProvider,IPAMProvider,RuntimeExtensionProvider}
rules:
  - id: operator/zero-values
    type: omitted
    rewrite: opt-in
    kinds: *providers
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the webhook adds it or, up to v0.18, drops it.
    source: cluster-api-operator api/v1alpha2/provider_types.go
    cases: [{at: spec.manager, live: {}, noise: {profilerAddress: ""}, real: {featureGates: {MachinePool: false}}}]
  - id: operator/picked-version
    type: filled
    kinds: *providers
    paths: [spec.version]
    reason: The operator writes the version that it picked when Git names none.
    source: cluster-api-operator internal/controller/manifests_downloader.go
    cases: [{at: spec.version, live: v1.10.10, noise: "", real: v1.10.11}]
  - id: operator/reference-namespace
    type: filled
    kinds: *providers
    paths: ["spec.{configSecret,additionalManifests}.namespace"]
    value: ${metadata.namespace}
    reason: The webhook fills in the provider's own namespace.
    source: cluster-api-operator internal/webhook/provider_webhook.go
    cases: [{at: spec.configSecret.namespace, live: fleet, noise: "", real: other}]
  - id: operator/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *providers
    paths: ["spec.{,additionalDeployments.*.}manager.{syncPeriod,gracefulShutDown,leaderElection.{leaseDuration,renewDeadline,retryPeriod}}"]
    reason: The webhook writes a duration back in Go's spelling.
    source: cluster-api-operator api/v1alpha2/controllermanagerconfig_types.go
    cases: [{at: spec.manager.syncPeriod, live: 10m0s, noise: 10m, real: 10s}]
  - id: operator/in-place
    type: impact
    effect: in-place
    kinds: ["operator.cluster.x-k8s.io/{CoreProvider,BootstrapProvider,ControlPlaneProvider,InfrastructureProvider,AddonProvider,IPAMProvider,RuntimeExtensionProvider}"]
    paths: ["spec.{deployment,additionalDeployments,configSecret}.**"]
    reason: The provider's own pods are restarted, and no machine is replaced.
    source: cluster-api-operator internal/controller/component_customizer.go
    cases: [{at: spec.deployment.replicas, live: 1, real: 2}]

  - id: operator/downgrade
    type: impact
    effect: refused
    kinds: *providers
    paths: [spec.version]
    when: {test: lowers-minor}
    reason: Cluster API supports no downgrade, and the operator's preflight check stops one to an earlier minor release.
    source: cluster-api-operator v0.28.0, internal/controller/preflight_checks.go
    cases: [{at: spec.version, live: v1.11.3, real: v1.10.9}]
  - id: operator/too-many-minors
    type: impact
    effect: refused
    kinds: &own-kinds ["operator.cluster.x-k8s.io/{CoreProvider,BootstrapProvider,ControlPlaneProvider}"]
    paths: [spec.version]
    when: {desired: &own-names {metadata.name: [cluster-api, kubeadm]}, test: {minors-ahead: {least: "4"}}}
    reason: Cluster API supports an upgrade by at most three minor releases. From v1.10 a longer one is stopped; before, it may break the management cluster.
    source: cluster-api v1.14.0, docs/book/src/reference/versions.md and cmd/clusterctl/client/cluster/upgrader.go
    cases: [{both: &core {metadata: {name: cluster-api}}, at: spec.version, live: v1.10.3, real: v1.14.0}]
  - id: operator/tested-upgrade
    type: impact
    effect: in-place
    kinds: *own-kinds
    paths: [spec.version]
    when: {desired: *own-names, test: {upgrades: {before: ">=1.0.0", after: "<1.15.0"}}}
    reason: The controller restarts. Cluster API tests that an upgrade replaces no machine, and this one is not known to.
    source: cluster-api v1.14.0, test/e2e/clusterctl_upgrade.go
    cases: [{both: *core, at: spec.version, live: v1.12.3, real: v1.14.0}]
  - id: operator/kubeadm-format-default
    type: impact
    effect: rollout
    may_roll: true
    kinds: &plane [operator.cluster.x-k8s.io/ControlPlaneProvider]
    paths: [spec.version]
    when: {desired: &kubeadm {metadata.name: kubeadm}, test: {upgrades: {before: "<1.1.0", after: ==1.1.0}}}
    reason: v1.1.0 replaces the machines of every control plane that states no format. v1.1.1 does not.
    source: "kubernetes-sigs/cluster-api#6093, #6095"
    cases: [{both: &is-kubeadm {metadata: {name: kubeadm}}, at: spec.version, live: v1.0.4, real: v1.1.0}]
  - id: operator/kubeadm-timeout-conversion
    type: impact
    effect: rollout
    may_roll: true
    kinds: *plane
    paths: [spec.version]
    when: {desired: *kubeadm, test: {upgrades: {before: "<1.11.0", after: ">=1.11.0 <1.11.4"}}}
    reason: Before v1.11.4, this upgrade may replace the machines of a control plane that sets timeoutForControlPlane.
    source: "kubernetes-sigs/cluster-api#13017, #13030"
    cases: [{both: *is-kubeadm, at: spec.version, live: v1.10.8, real: v1.11.3}]
  - id: operator/kubeadm-join-mistaken
    type: impact
    effect: rollout
    may_roll: true
    kinds: *plane
    paths: [spec.version]
    when: {desired: *kubeadm, test: {upgrades: {before: ">=1.11.0 <1.12.0", after: ">=1.12.0 <=1.13.5 || ==1.14.0"}}}
    reason: This upgrade may replace control plane machines that v1.11 made, if their KubeadmConfig lacks joinConfiguration.controlPlane. The fix came after v1.13.5 and v1.14.0.
    source: "kubernetes-sigs/cluster-api#14167, #14175"
    cases: [{both: *is-kubeadm, at: spec.version, live: v1.11.4, real: v1.14.0}]
  - id: operator/rke2-upgrade
    type: impact
    effect: rollout
    may_roll: true
    kinds: *plane
    paths: [spec.version]
    when: {desired: {metadata.name: rke2}, test: {upgrades: {before: "<0.8.0", after: ">=0.12.0"}}}
    reason: An upgrade from v0.7.1 to v0.12.0 is reported to replace every control plane machine.
    source: rancher/cluster-api-provider-rke2#596
    cases: [{both: {metadata: {name: rke2}}, at: spec.version, live: v0.7.1, real: v0.12.0}]
