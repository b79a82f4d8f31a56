# What the API server makes of the objects that patches produce, in the example fleet.
define:
  - &machines ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/-
cases:
  - name: A patch writes a value of the wrong type
    edit: {*machines : {op: add, path: /spec/template/spec/sshKeyName, value: [a]}}
    stalled: [prod]
    stalls at: sshKeyName must be of type string
  - name: A patch writes a value outside an enum, and the report names the release
    edit: {*machines : {op: add, path: /spec/template/spec/tenancy, value: shared}}
    stalled: [prod]
    stalls at: by the CRD of aws-v2.11.1
  - name: A patch writes a misspelt field
    edit: {*machines : {op: add, path: /spec/template/spec/sshKey, value: a}}
    stalled: [prod]
    stalls at: is no field of its schema
  - name: A patch writes a null
    edit: {*machines : {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {template: "null"}}}
    stalled: [prod]
    stalls at: must not be null
  - name: A patch breaks a CEL rule
    edit:
      ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches:
        - {op: add, path: /spec/template/spec/capacityReservationId, value: cr-1}
        - {op: add, path: /spec/template/spec/marketType, value: Spot}
    stalled: [prod]
    stalls at: breaks a rule of its schema
  - name: An empty value that is stored rotates the template
    edit: {*machines : {op: add, path: /spec/template/spec/additionalTags, value: {}}}
    groups: {prod/train: rollout 4}
  - name: A patch adds below a struct that is not stored
    edit: {*machines : {op: add, path: /spec/template/spec/rootVolume/size, value: 50}}
    stalled: [prod]
    stalls at: finds no /spec/template/spec/rootVolume/size
  - name: A value breaks its variable's format
    base: {ClusterClass/standard /spec/variables/-: {name: pods, required: false, schema: {openAPIV3Schema: {type: string, format: cidr}}}}
    edit: {Cluster/stage /spec/topology/variables: [{name: pods, value: 10.0.0.0}]}
    refused: {Cluster/stage: must be of format cidr}
  - name: A value breaks its variable's transition rule
    base: &growing
      ClusterClass/standard /spec/variables/1/schema/openAPIV3Schema/x-kubernetes-validations: [{rule: self >= oldSelf}]
      Cluster/stage /spec/topology/variables: [{name: auditDays, value: 30}]
    edit: {Cluster/stage /spec/topology/variables/0/value: 7}
    refused: {Cluster/stage: self >= oldSelf}
  - name: A value keeps its variable's transition rule
    base: *growing
    edit: {Cluster/stage /spec/topology/variables/0/value: 60}
    groups: {stage/control-plane: rollout 1}
    passes: [refused, unknown]
  - name: A rule that cannot be evaluated is named, and could be a refusal
    base:
      <<: *growing
      ClusterClass/standard /spec/variables/1/schema/openAPIV3Schema/x-kubernetes-validations: [{rule: novelty(self)}]
    edit: {Cluster/stage /spec/topology/variables/0/value: 60}
    groups: {stage/control-plane: rollout 1}
    warns: was not checked against the rule `novelty(self)`
    gates: [refused, unknown]
  - name: A variable's rule calls a function that does not exist
    edit: {ClusterClass/standard /spec/variables/0/schema/openAPIV3Schema/x-kubernetes-validations: [{rule: "self.startswith('m')"}]}
    refused: {ClusterClass/standard: "calls startswith, which Kubernetes lacks"}
  - name: Under Flux, a mapping that becomes empty is refused
    base:
      Cluster/stage /metadata/labels: {kustomize.toolkit.fluxcd.io/name: fleet}
      Cluster/stage /spec/topology/controlPlane/metadata: {annotations: {a: b}}
    edit: {Cluster/stage /spec/topology/controlPlane/metadata/annotations: {}}
    refused: {Cluster/stage: annotations becomes empty}
  - name: A field behind a feature gate is named as not checked
    edit: &tainted {Cluster/stage /spec/topology/controlPlane/taints: [{key: a, effect: NoSchedule, propagation: Always}]}
    groups: {stage/control-plane: in-place 1}
    warns: needs the feature gate MachineTaintPropagation
    gates: [refused]
  - name: A gate that an admitted object needs is on
    base: {Cluster/prod /spec/topology/controlPlane/taints: [{key: a, effect: NoSchedule, propagation: Always}]}
    edit: *tainted
    groups: {stage/control-plane: in-place 1}
    passes: [refused, unknown]
  - name: A variable's rule cannot be parsed
    edit: {ClusterClass/standard /spec/variables/1/schema/openAPIV3Schema/x-kubernetes-validations: [{rule: self >}]}
    refused: {ClusterClass/standard: has a rule that cannot be parsed}
  - name: A keyed list goes with its last item, so an empty one is no fault
    edit: {Cluster/stage /spec/topology/workers/machineDeployments: []}
    groups: {stage/web: delete 2}
    headline: deletes 2 machines
  - name: A group's label holds a space
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/metadata: {labels: {team: web shop}}}
    refused: {Cluster/stage: may hold only 63 letters}
  - name: A naming template gives no name
    edit: {ClusterClass/standard /spec/controlPlane/naming: {template: "{{ .cluster.name }}_cp"}}
    refused: {ClusterClass/standard: gives a name that Kubernetes does not allow}
  - name: A class's versions lack a minor
    edit: {ClusterClass/standard /spec/kubernetesVersions: [v1.31.0, v1.33.4]}
    refused: {ClusterClass/standard: lacks a minor version}
  - name: Under OnDelete a rotated template reaches no machine
    base: {Cluster/stage /spec/topology/workers/machineDeployments/0/rollout: {strategy: {type: OnDelete}}}
    edit: {Cluster/stage /spec/topology/variables: [{name: instanceType, value: c7i.large}]}
    groups: {stage/web: deferred 2}
    because: OnDelete
    passes: [rollout]
  - name: A class that is not among the inputs makes every group unknown
    base: {Cluster/stage /spec/topology/classRef/name: elsewhere}
    edit: {Cluster/stage /spec/topology/classRef/name: standrad}
    groups: {stage/control-plane: unknown 1, stage/web: unknown 2}
    gates: [rollout, refused]
    passes: [delete, scale]
  - name: Under an external patch a new size is known
    base: {ClusterClass/standard /spec/patches/-: {name: own, external: {generatePatchesExtension: own.fleet}}}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 0}
    groups: {stage/web: scale 2}
    headline: removes 2 machines in 1 of 2 clusters.
    passes: [rollout, unknown]
  - name: An external patch that is switched off leaves no doubt
    base: {ClusterClass/standard /spec/patches/-: {name: own, enabledIf: "false", external: {generatePatchesExtension: own.fleet}}}
    edit: {Cluster/stage /spec/topology/variables: [{name: instanceType, value: c7i.large}]}
    groups: {stage/web: rollout 2}
    passes: [unknown]
  - name: With no Cluster among the inputs, a description changes nothing
    base: {Cluster/prod: null, Cluster/stage: null}
    edit: {ClusterClass/standard /spec/variables/0/schema/openAPIV3Schema/description: The size.}
    headline: replaces no machine
    passes: [rollout, unknown]
  - name: A machine that goes in a rollout is removed, and not replaced
    edit:
      Cluster/stage /spec/topology/variables: [{name: instanceType, value: c7i.large}]
      Cluster/stage /spec/topology/workers/machineDeployments/0/replicas: 1
    groups: {stage/web: rollout 2}
    headline: replaces 1 machine in 1 of 2 clusters; removes 1 machine in
    gates: [rollout, scale]
  - name: A struct that loses its last field cannot be applied
    base: {*machines : {op: add, path: /spec/template/spec/ami, value: {id: ami-1}}}
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/1/value: {}}
    stalled: [prod]
    stalls at: ami becomes empty
  - name: A hosted control plane has no machines to replace
    base: &hosted
      KubeadmControlPlaneTemplate/standard:
        {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlaneTemplate, metadata: {name: standard}, spec: {template: {spec: {}}}}
      ClusterClass/standard /spec/patches/2: null
      ClusterClass/standard /spec/controlPlane:
        templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlaneTemplate, name: standard}
    edit: {Cluster/stage /spec/topology/version: v1.33.9}
    groups: {stage/control-plane: in-place 0, stage/web: rollout 2}
    headline: replaces 2 machines in
  - name: Nor has it a field for a drain timeout
    base: *hosted
    edit: {Cluster/stage /spec/topology/controlPlane/deletion: {nodeDrainTimeoutSeconds: 90}}
    stalled: [stage]
    stalls at: no field for deletion.nodeDrainTimeoutSeconds
  - name: Nor for its class's readiness gates
    base: *hosted
    edit: {ClusterClass/standard /spec/controlPlane/readinessGates: [{conditionType: Tuned}]}
    stalled: [prod, stage]
    stalls at: no field for readinessGates
  - name: A control plane of kubeadm has both
    edit:
      Cluster/stage /spec/topology/controlPlane/deletion: {nodeDrainTimeoutSeconds: 90}
      Cluster/stage /spec/topology/controlPlane/readinessGates: [{conditionType: Tuned}]
    groups: {stage/control-plane: in-place 1}
  - name: A field whose Go type is a named pointer gets no zero, which its pattern would refuse
    base:
      AWSClusterTemplate/standard:
        apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: ProxmoxMachineTemplate
        metadata: {name: pve}
        spec: {template: {spec: {sourceNode: a, templateID: 100, network: {networkDevices: [{name: net0, bridge: vmbr0}]}}}}
      ClusterClass/standard /spec/workers/machineDeployments/-:
        class: pve
        bootstrap: {templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: standard}}
        infrastructure: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxMachineTemplate, name: pve}}
    edit: {Cluster/stage /spec/topology/workers/machineDeployments/-: {name: more, class: pve, replicas: 1}}
    groups: {stage/more: create 0}
