# What stops a change to the example fleet, where no single field shows it.
cases:
  - name: A worker class that is renamed in the class and the Cluster at once lets neither through
    edit:
      ClusterClass/standard /spec/workers/machineDeployments/1/class: big
      ClusterClass/standard /spec/patches/1/definitions/0/selector/matchResources/machineDeploymentClass/names: [big]
      Cluster/prod /spec/topology/workers/machineDeployments/1/class: big
    refused: {ClusterClass/standard: prod uses it, Cluster/prod: which the class lacks}
  - name: A worker class can go together with its group
    edit: &without-gpu
      ClusterClass/standard /spec/workers/machineDeployments/1: null
      ClusterClass/standard /spec/patches/1: null
      Cluster/prod /spec/topology/workers/machineDeployments/1: null
    groups: {prod/train: delete 4}
  - name: It cannot if that Cluster also needs a variable of the new class
    edit:
      <<: *without-gpu
      ClusterClass/standard /spec/variables/-: {name: zone, required: false, schema: {openAPIV3Schema: {type: string}}}
      Cluster/prod /spec/topology/variables/-: {name: zone, value: a}
    refused: {ClusterClass/standard: prod uses it, Cluster/prod: is not defined}
  - name: A class cannot drop the old version in the change that offers the new one
    base: &offered {ClusterClass/standard /spec/kubernetesVersions: [v1.33.4], Cluster/prod: null}
    edit: {ClusterClass/standard /spec/kubernetesVersions: [v1.34.0], Cluster/stage /spec/topology/version: v1.34.0}
    refused: {ClusterClass/standard: stage uses it, Cluster/stage: kubernetesVersions}
  - name: It can offer the new version in the change that takes it
    base: *offered
    edit: {ClusterClass/standard /spec/kubernetesVersions/-: v1.34.0, Cluster/stage /spec/topology/version: v1.34.0}
    groups: &upgraded {stage/control-plane: rollout 1, stage/web: rollout 2}

  - name: A skipped minor that the webhook is told to admit stalls
    base: &unchecked {Cluster/stage /metadata/annotations: {unsafe.topology.cluster.x-k8s.io/disable-update-version-check: ""}}
    edit: {Cluster/stage /spec/topology/version: v1.35.0}
    stalled: [stage]
    stalls at: plans no steps
    waiting: {stage/web: rollout}
  - name: So does such a downgrade
    base: *unchecked
    edit: {Cluster/stage /spec/topology/version: v1.33.1}
    stalled: [stage]
  - name: A suffix makes a pre-release, which the webhook admits and the controller takes for a downgrade
    edit: {Cluster/stage /spec/topology/version: v1.33.4-gke.100}
    stalled: [stage]
    stalls at: downgrade
  - name: A lower build number stalls
    base: &built {Cluster/stage /spec/topology/version: v1.33.4+k0s.1}
    edit: {Cluster/stage /spec/topology/version: v1.33.4+k0s.0}
    stalled: [stage]
  - name: A higher one rolls
    base: *built
    edit: {Cluster/stage /spec/topology/version: v1.33.4+k0s.10}
    groups: *upgraded
  - name: Builds that are words have no order, so only the control plane gets the new one
    base: {Cluster/stage /spec/topology/version: v1.33.4+rke2r1}
    edit: {Cluster/stage /spec/topology/version: v1.33.4+rke2r2}
    groups: {stage/control-plane: rollout 1}
    stalled: [stage]
    waiting: {stage/web: rollout}
  - name: With a new patch release they need none
    base: {Cluster/stage /spec/topology/version: v1.33.4+rke2r2}
    edit: {Cluster/stage /spec/topology/version: v1.33.5+rke2r1}
    groups: *upgraded

  - name: A template that goes while its class refers to it stalls each Cluster
    edit: {KubeadmConfigTemplate/standard: null}
    stalled: [prod, stage]
    stalls at: KubeadmConfigTemplate fleet/standard, which is removed
  - name: So does a new template that is refused
    edit:
      KubeadmConfigTemplate/standard /metadata/name: second
      KubeadmConfigTemplate/second /spec/template/spec/verbose: 1
      ClusterClass/standard /spec/workers/machineDeployments/0/bootstrap/templateRef/name: second
      ClusterClass/standard /spec/workers/machineDeployments/1/bootstrap/templateRef/name: second
    refused: {KubeadmConfigTemplate/second: is no field}
    stalled: [prod, stage]
    stalls at: which is refused
  - name: A misspelt template stalls even Clusters that do not use its worker class
    base: {Cluster/prod: null}
    edit: &misspelt {ClusterClass/standard /spec/workers/machineDeployments/1/bootstrap/templateRef/name: typo}
    stalled: [stage]
    stalls at: exists nowhere
  - name: No variable is checked against a class that cannot be reconciled, so the Cluster's change is stored and waits
    base: {Cluster/prod: null}
    edit:
      <<: *misspelt
      Cluster/stage /spec/topology/variables: [{name: undefined, value: 1}]
      Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 0
    stalled: [stage]
    waiting: {stage/web: scale}
  - name: It may exist elsewhere if another of the class's templates does
    base: {Cluster/prod: null, AWSClusterTemplate/standard: null}
    edit: *misspelt
    gates: [refused]
    passes: [rollout]
  - name: A new group of a class that no input holds may be refused
    base: {ClusterClass/standard: null}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: more, class: general, replicas: 1}}
    groups: {stage/more: create 0}
    gates: [refused]
    warns: not checked against its class
  - name: An extension that only validates may stall what is otherwise known
    base: {ClusterClass/standard /spec/patches/-: {name: own, external: {validateTopologyExtension: own.fleet}}}
    edit: {Cluster/prod /spec/topology/variables/0/value: m7i.large}
    groups: {prod/web: rollout 6}
    gates: [refused]

  - name: A new size behind a held upgrade is deferred, and a gate sees it
    base: &held {Cluster/stage /spec/topology/workers/machineDeployments/0/metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}}
    edit: {Cluster/stage /spec/topology/version: v1.34.0, Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 1}
    groups: {stage/control-plane: rollout 1, stage/web: deferred 2}
    gates: [scale]
  - name: A patch that fails for a held group stalls all the same
    base: {<<: *held, Cluster/prod: null}
    edit:
      Cluster/stage /spec/topology/version: v1.34.0
      ClusterClass/standard /spec/patches/0/definitions/0/jsonPatches/0/path: /spec/template/spec/rootVolume/type
    stalled: [stage]

  - name: A star stands only at one end of a worker class's name
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/selector/matchResources/machineDeploymentClass/names: ["g*u"]}
    refused: {ClusterClass/standard: at its start or its end}
  - name: An index from the end is refused
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/nonRootVolumes/-1, value: {}}}
    refused: {ClusterClass/standard: has an index}
  - name: A null is no value
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/sshKeyName, value: null}}
    refused: {ClusterClass/standard: needs exactly one}
  - name: A group's first strategy may leave it no room to roll
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/rollout: &no-room {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}}}
    refused: {Cluster/stage: cannot both be 0}
  - name: So may a new group's
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: more, class: general, rollout: *no-room}}
    refused: {Cluster/stage: cannot both be 0}
  - name: So may a new worker class's
    edit:
      ClusterClass/standard /spec/workers/machineDeployments/-:
        class: more
        bootstrap: {templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: standard}}
        infrastructure: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: standard}}
        rollout: *no-room
    refused: {ClusterClass/standard: cannot both be 0}
  - name: A variable's rule cannot read a property that it lacks
    base:
      ClusterClass/standard /spec/variables/-:
        {name: disk, required: false, schema: {openAPIV3Schema: {type: object, properties: {size-gb: {type: integer}}}}}
    edit: {ClusterClass/standard /spec/variables/2/schema/openAPIV3Schema/x-kubernetes-validations: [{rule: self.size > 0}]}
    refused: {ClusterClass/standard: reads size}
  - name: It reads a property with a dash by its escaped name
    edit:
      ClusterClass/standard /spec/variables/-:
        name: disk
        required: false
        schema: {openAPIV3Schema: {type: object, properties: {size-gb: {type: integer}}, x-kubernetes-validations: [{rule: "self.size__dash__gb > 'self.a'.size()"}]}}
  - name: A negative count gets as far as the MachineDeployment
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: -1}
    stalled: [stage]
  - name: A reserved taint is refused
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, propagation: Always}]}
    refused: {Cluster/stage: keeps a taint}
  - name: The one taint of that prefix that is allowed
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/taints: [{key: node.kubernetes.io/out-of-service, effect: NoSchedule, propagation: Always}]}
    groups: {stage/web: in-place 2}
  - name: The control plane's taint on workers gets as far as their MachineDeployment
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule, propagation: Always}]}
    stalled: [stage]
  - name: A template cannot turn to ignition while it has bootCommands
    base: {KubeadmConfigTemplate/standard /spec/template/spec/bootCommands: [a]}
    edit: {KubeadmConfigTemplate/standard /spec/template/spec/format: ignition}
    refused: {KubeadmConfigTemplate/standard: takes no bootCommands}
  - name: It can with a plain file
    base: {Cluster/prod: null, KubeadmConfigTemplate/standard /spec/template/spec/files: [{path: /a, content: YQ==, encoding: base64}]}
    edit: {KubeadmConfigTemplate/standard /spec/template/spec/format: ignition}
    groups: {stage/web: rollout 2}

  - name: A count cannot give way to an autoscaler's bound that is no number
    edit:
      Cluster/stage /spec/topology/workers/machineDeployments/0: &misbounded
        name: web
        class: general
        metadata:
          annotations:
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: one
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "3"
    stalled: [stage]
    stalls at: must be whole numbers
  - name: Nor can a new group have one
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {<<: *misbounded, name: more}}
    stalled: [stage]
    stalls at: must be whole numbers
  - name: A group whose count was defaulted earlier keeps it, and nothing reads the bound
    base:
      Cluster/stage /spec/topology/workers/machineDeployments/0:
        <<: *misbounded
        metadata:
          annotations:
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "3"
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "3"
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0: *misbounded}
    groups: {stage/web: in-place 3}
  - name: A class that no input holds is taken to be misspelt, and may still roll anything
    edit: {Cluster/stage /spec/topology/classRef/name: typo}
    refused: {Cluster/stage: "names ClusterClass fleet/typo, which exists nowhere in the inputs"}
    gates: [refused, rollout]
  - name: Where the old class is not among the inputs either, the new one may exist elsewhere
    base: {Cluster/stage /spec/topology/classRef/name: elsewhere}
    edit: {Cluster/stage /spec/topology/classRef/name: typo}
    groups: {stage/control-plane: unknown 1, stage/web: unknown 2}
    warns: if no such class exists, the Cluster is refused
    gates: [refused, rollout]
  - name: A maxSurge of 0 alone is admitted in the Cluster, and refused in the MachineDeployment
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}}
    stalled: [stage]
    stalls at: maxUnavailable is 0 by default
  - name: A second group gets the name of the first
    base: {ClusterClass/standard /spec/workers/machineDeployments/0/naming: {template: "{{ .cluster.name }}-workers"}}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: batch, class: general, replicas: 1}}
    stalled: [stage]
    stalls at: gets the name of another group
  - name: A template that names the group tells the two apart
    base: {ClusterClass/standard /spec/workers/machineDeployments/0/naming: {template: "{{ .machineDeployment.topologyName }}"}}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: batch, class: general, replicas: 1}}
    groups: {stage/batch: create 0}
  - name: A group is deleted only once its successor can be created
    edit:
      Cluster/stage /spec/topology/workers/machineDeployments/0/name: next
      Cluster/stage /spec/topology/workers/machineDeployments/0/rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}
    stalled: [stage]
    waiting: {stage/web: delete}
    gates: [delete]
  - name: A patch outside spec.template is dropped
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/-: {op: add, path: /spec/sshKeyName, value: a}}
    passes: [rollout, refused]
  - name: A count below a minimum gets that, although the maximum is lower
    edit:
      Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: null
      Cluster/stage /spec/topology/workers/machineDeployments/0/metadata:
        annotations:
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "6"
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "2"
    groups: {stage/web: scale 2}
    headline: adds 4 machines
