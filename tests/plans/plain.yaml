# Changes to a cluster without a class: control-plane (3) and shop-web (5).
objects:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: shop}
    spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: shop}}
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: shop}
    spec:
      replicas: 3
      version: v1.33.4
      machineTemplate: {spec: {infrastructureRef: &machines {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: first}}}
      kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: a, value: "1"}, {name: b, value: "2"}]}}}
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {name: shop-web}
    spec: {clusterName: shop, replicas: 5, template: {spec: {clusterName: shop, version: v1.33.4, infrastructureRef: *machines}}}
  - &template
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    kind: AWSMachineTemplate
    metadata: {name: first}
    spec: {template: {spec: {instanceType: t3.large}}}
  - {<<: *template, metadata: {name: second}}
cases:
  - name: Without a class, a renamed template rolls
    edit: {MachineDeployment/shop-web /spec/template/spec/infrastructureRef/name: second}
    groups: {shop/shop-web: rollout 5}
  - name: A rollout outranks a change of size
    edit: {MachineDeployment/shop-web /spec/template/spec/infrastructureRef/name: second, MachineDeployment/shop-web /spec/replicas: 9}
    groups: {shop/shop-web: rollout 5}
  - name: A drain timeout changes in place
    edit: {MachineDeployment/shop-web /spec/template/spec/deletion: {nodeDrainTimeoutSeconds: 60}}
    groups: {shop/shop-web: in-place 5}
  - name: Swapping two arguments rolls the control plane
    edit: {KubeadmControlPlane/shop /spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs: [{name: b, value: "2"}, {name: a, value: "1"}]}
    groups: {shop/control-plane: rollout 3}
  - name: Stating the default format rolls nothing
    edit: {KubeadmControlPlane/shop /spec/kubeadmConfigSpec/format: cloud-config}
    groups: {shop/control-plane: in-place 3}
  - name: An even control plane is refused
    edit: {KubeadmControlPlane/shop /spec/replicas: 4}
    refused: {KubeadmControlPlane/shop: odd number}
  - name: With an external etcd it is scaled
    base: {KubeadmControlPlane/shop /spec/kubeadmConfigSpec/clusterConfiguration/etcd: {external: {endpoints: ["https://etcd.example.com"]}}}
    edit: {KubeadmControlPlane/shop /spec/replicas: 4}
    groups: {shop/control-plane: scale 3}
  - name: What Flux forces is deleted and made again, not refused
    base: {KubeadmControlPlane/shop /metadata/annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}
    edit: {KubeadmControlPlane/shop /spec/kubeadmConfigSpec/clusterConfiguration/certificatesDir: /pki}
    groups: {shop/control-plane: delete 3}
    because: deletes and recreates
  - name: A reference to nothing is warned of
    edit: {MachineDeployment/shop-web /spec/template/spec/infrastructureRef/name: third}
    groups: {shop/shop-web: rollout 5}
    warns: exists nowhere
  - name: So is the removal of a template in use
    edit: {AWSMachineTemplate/first: null}
    warns: still refers to it
  - name: So are workers ahead of the control plane
    edit: {MachineDeployment/shop-web /spec/template/spec/version: v1.34.0}
    groups: {shop/shop-web: rollout 5}
    warns: ahead of the control plane
  - name: So is a variable that nothing has substituted
    edit: {MachineDeployment/shop-web /spec/template/spec/failureDomain: "${ZONE}"}
    groups: {shop/shop-web: rollout 5}
    warns: ${ZONE}
  - name: A refused control plane does not roll, whatever else of it changes
    edit: {KubeadmControlPlane/shop /spec/replicas: 4, KubeadmControlPlane/shop /spec/version: v1.34.0}
    refused: {KubeadmControlPlane/shop: spec.replicas}
  - name: An object that keeps the v1beta1 shape at v1beta2 is refused
    edit: {MachineDeployment/shop-web /spec/template/spec/infrastructureRef/apiVersion: infrastructure.cluster.x-k8s.io/v1beta2}
    refused: {MachineDeployment/shop-web: apiVersion is no field of its schema}
  - name: Under OnDelete a new version is deferred, and a new size is not
    base: {MachineDeployment/shop-web /spec/rollout: {strategy: {type: OnDelete}}}
    edit: {MachineDeployment/shop-web /spec/template/spec/version: v1.33.3, MachineDeployment/shop-web /spec/replicas: 7}
    groups: {shop/shop-web: scale 5}
    because: OnDelete
    headline: replaces no machine; adds 2 machines; does not yet reach 1 group
    passes: [rollout]
  - name: A control plane with no surge cannot shrink to one machine
    base: {KubeadmControlPlane/shop /spec/rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}}
    edit: {KubeadmControlPlane/shop /spec/replicas: 1}
    refused: {KubeadmControlPlane/shop: at least three machines}
  - name: A selector's expressions must fit the template too
    edit: {MachineDeployment/shop-web /spec/selector: {matchExpressions: [{key: pool, operator: Exists}]}}
    refused: {MachineDeployment/shop-web: must match the selector}
  - name: An expression that fits changes in place
    edit: {MachineDeployment/shop-web /spec/selector: {matchExpressions: [{key: pool, operator: NotIn, values: [a]}]}}
    groups: {shop/shop-web: in-place 5}
  - name: A duration in days is refused by the webhook that decodes it
    base: &at-v1beta1
      MachineDeployment/shop-web /apiVersion: cluster.x-k8s.io/v1beta1
      MachineDeployment/shop-web /spec/template/spec/infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: first}
    edit: {MachineDeployment/shop-web /spec/template/spec/nodeDrainTimeout: 1d}
    refused: {MachineDeployment/shop-web: nodeDrainTimeout is no duration}
  - name: The same duration in hours is admitted
    base: *at-v1beta1
    edit: {MachineDeployment/shop-web /spec/template/spec/nodeDrainTimeout: 24h}
    groups: {shop/shop-web: in-place 5}
    passes: [refused, unknown]
