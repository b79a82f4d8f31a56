format: 1
about: Kamaji. Sources are in clastix/cluster-api-control-plane-provider-kamaji v0.20.0. The contract rules cover the endpoints that it writes.
define:
  plane: &plane [controlplane.cluster.x-k8s.io/KamajiControlPlane]
hosted_control_planes: [controlplane.cluster.x-k8s.io/KamajiControlPlane]
rules:
  - id: kamaji/in-place
    type: impact
    effect: in-place
    kinds: *plane
    paths: [spec.version, "spec.{addons,admissionControllers,apiServer,controllerManager,deployment,kine,kubelet,network,registry,scheduler}.**"]
    reason: A hosted control plane has pods, and no machines.
    source: controllers/kamajicontrolplane_controller_tcp.go
    cases:
      - {at: spec.version, live: v1.31.4, real: v1.32.0}
      - {about: An empty map switches an add-on on, at: spec.addons, live: {kubeProxy: {}}, real: {kubeProxy: {}, coreDNS: {}}}
      - {about: and its removal switches it off, at: spec.addons, live: &both {kubeProxy: {}, coreDNS: {}}, applied: *both, real: {kubeProxy: {}}}
  - id: kamaji/immutable-fields
    type: impact
    effect: immutable
    kinds: *plane
    paths: [spec.dataStoreUsername, spec.network.loadBalancerConfig.loadBalancerClass]
    reason: The CRD refuses the update.
    source: api/v1alpha2/kamajicontrolplane_types.go
    cases: [{at: spec.dataStoreUsername, live: a, real: b}]
