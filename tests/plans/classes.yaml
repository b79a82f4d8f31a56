# Changes to the example fleet: prod has control-plane (3), web (6) and train (4); stage has control-plane (1) and web (2).
cases:
  - name: A variable rolls only the groups whose patches read it
    edit: {Cluster/prod /spec/topology/variables/0/value: m7i.large}
    groups: {prod/web: rollout 6}
    because: "Cluster fleet/prod spec.topology.variables[name=instanceType] changes AWSMachineTemplate spec.template.spec.instanceType"
  - name: Stating a variable's default changes nothing
    edit: {Cluster/stage /spec/topology/variables: [{name: instanceType, value: t3.large}]}
  - name: An override reaches one group
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/variables: {overrides: [{name: instanceType, value: c7i.large}]}}
    groups: {stage/web: rollout 2}
  - name: An override that no patch of the group reads rolls nothing
    edit: {Cluster/prod /spec/topology/workers/machineDeployments/1/variables: {overrides: [{name: instanceType, value: c7i.large}]}}
  - name: A variable that enables a patch rolls the control plane
    edit: {Cluster/prod /spec/topology/variables/-: {name: auditDays, value: 30}}
    groups: {prod/control-plane: rollout 3}
  - name: A changed default reaches no cluster that exists
    edit: {ClusterClass/standard /spec/variables/0/schema/openAPIV3Schema/default: t3.xlarge}
  - name: A changed patch rolls only the worker class that it selects
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/value: g6.xlarge}
    groups: {prod/train: rollout 4}
  - name: A patch that is disabled everywhere rolls nothing
    edit: {ClusterClass/standard /spec/patches/2/definitions/0/jsonPatches/0/valueFrom/template: "{name: a, value: b}"}
  - name: An edited bootstrap template rolls every group that uses it
    edit: {KubeadmConfigTemplate/standard /spec/template/spec/preKubeadmCommands: [swapoff -a]}
    groups: {prod/web: rollout 6, prod/train: rollout 4, stage/web: rollout 2}
  - name: A renamed, identical template rolls nothing
    edit:
      KubeadmControlPlaneTemplate/standard /metadata/name: second
      ClusterClass/standard /spec/controlPlane/templateRef/name: second
  - name: A template's field that every patch overwrites for the workers rolls only the control planes
    edit:
      AWSMachineTemplate/standard /metadata/name: second
      AWSMachineTemplate/second /spec/template/spec/instanceType: t3.small
      ClusterClass/standard /spec/controlPlane/machineInfrastructure/templateRef/name: second
      ClusterClass/standard /spec/workers/machineDeployments/0/infrastructure/templateRef/name: second
      ClusterClass/standard /spec/workers/machineDeployments/1/infrastructure/templateRef/name: second
    groups: {prod/control-plane: rollout 3, stage/control-plane: rollout 1}
  - name: A patch can read a Cluster's labels
    base: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {template: '{{ dig "metadata" "labels" "team" "none" .builtin.cluster }}'}}}
    edit: {Cluster/prod /metadata/labels: {team: search}}
    groups: {prod/train: rollout 4}
  - name: An upgrade rolls every group
    edit: {Cluster/stage /spec/topology/version: v1.34.0}
    groups: {stage/control-plane: rollout 1, stage/web: rollout 2}
  - name: A deferred group is left out of an upgrade
    base: &deferred {Cluster/stage /spec/topology/workers/machineDeployments/0/metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}}
    edit: {Cluster/stage /spec/topology/version: v1.34.0}
    groups: {stage/control-plane: rollout 1}
    warns: holds back the upgrade of web
  - name: Releasing a deferred group may roll it
    base: *deferred
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/metadata: null}
    groups: {stage/web: rollout 2}
  - name: So may releasing an upgrade hook
    base: {Cluster/stage /metadata/annotations: {before-upgrade.hook.cluster.cluster.x-k8s.io/gate: ""}}
    edit: {Cluster/stage /metadata/annotations: null}
    groups: {stage/control-plane: rollout 1, stage/web: rollout 2}
  - name: Groups are scaled, made and deleted
    edit:
      Cluster/prod /spec/topology/workers/machineDeployments/0/replicas: 8
      Cluster/prod /spec/topology/workers/machineDeployments/1/name: infer
    groups: {prod/web: scale 6, prod/train: delete 4, prod/infer: create 0}
  - name: A removed Cluster deletes all of its groups
    edit: {Cluster/stage: null}
    groups: {stage/control-plane: delete 1, stage/web: delete 2}
  - name: A skipped minor is refused, and the rest of the change applies
    edit: {Cluster/prod /spec/topology/version: v1.35.0, Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 3}
    refused: {Cluster/prod: skips a minor}
    groups: {stage/web: scale 2}
  - name: A downgrade is refused
    edit: {Cluster/prod /spec/topology/version: v1.33.3}
    refused: {Cluster/prod: cannot be lowered}
  - name: A variable outside its schema is refused
    edit: {Cluster/prod /spec/topology/variables/-: {name: auditDays, value: 0}}
    refused: {Cluster/prod: auditDays}
  - name: So is a variable that the class lacks
    edit: {Cluster/prod /spec/topology/variables/-: {name: audit, value: 1}}
    refused: {Cluster/prod: audit}
  - name: A worker class in use cannot be removed
    edit: {ClusterClass/standard /spec/workers/machineDeployments/1: null, ClusterClass/standard /spec/patches/1: null}
    refused: {ClusterClass/standard: Cluster fleet/prod uses it}
  - name: It can be removed together with its last user
    edit:
      ClusterClass/standard /spec/workers/machineDeployments/1: null
      ClusterClass/standard /spec/patches/1: null
      Cluster/prod /spec/topology/workers/machineDeployments/1: null
    groups: {prod/train: delete 4}
  - name: An edited machine template is refused, and rolls nothing
    edit: {AWSMachineTemplate/standard /spec/template/spec/instanceType: t3.small}
    refused: {AWSMachineTemplate/standard: immutable}
  - name: A patch whose path is missing stalls the clusters that it reaches
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/path: /spec/template/spec/nowhere/size}
    stalled: [prod]
  - name: An edit that reaches a patch which failed before is unknown
    base: &failing {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {template: '{{ fail .instanceType }}'}}}
    edit: {Cluster/prod /spec/topology/variables/0/value: m7i.large}
    groups: {prod/web: rollout 6, prod/train: unknown 4}
  - name: One that does not reach it is known
    base: *failing
    edit: {Cluster/prod /spec/topology/variables/-: {name: auditDays, value: 30}}
    groups: {prod/control-plane: rollout 3}
  - name: Two control plane machines stall the topology
    edit: {Cluster/prod /spec/topology/controlPlane/replicas: 2}
    stalled: [prod]
  - name: What a stall holds up is stored, so a gate sees it
    edit:
      Cluster/prod /spec/topology/controlPlane/replicas: 2
      Cluster/prod /spec/topology/workers/machineDeployments/0: null
      Cluster/prod /spec/topology/version: v1.34.0
    stalled: [prod]
    waiting: {prod/web: delete, prod/train: rollout}
    gates: [delete, rollout, refused]
  - name: A new size is certain, whatever else a class that is not among the inputs does
    base: {ClusterClass/standard: null}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 0}
    groups: {stage/web: unknown 2}
    gates: [scale, rollout]
  - name: A new group adds machines
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: more, class: general, replicas: 50}}
    groups: {stage/more: create 0}
    gates: [create, scale]
  - name: An external patch makes a changed variable unknown
    base: {ClusterClass/standard /spec/patches/-: {name: own, external: {generatePatchesExtension: own.fleet}}}
    edit: {Cluster/stage /spec/topology/variables: [{name: instanceType, value: c7i.large}]}
    groups: {stage/control-plane: unknown 1, stage/web: rollout 2}
  - name: So does a class that is not among the inputs
    base: {ClusterClass/standard: null}
    edit: {Cluster/stage /spec/topology/variables: [{name: instanceType, value: c7i.large}]}
    groups: {stage/control-plane: unknown 1, stage/web: unknown 2}
  - name: A template that loops is unknown
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {template: "{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}"}}}
    groups: {prod/train: unknown 4}
    because: too much work
