# Each way in which Cluster API's webhooks, or a CRD among the inputs, refuse a change to the example fleet.
cases:
  - name: A class holds a variable twice
    edit: {ClusterClass/standard /spec/variables/-: {name: auditDays, required: false, schema: {openAPIV3Schema: {type: integer}}}}
    refused: {ClusterClass/standard: "holds the name auditDays twice"}
  - name: A class holds a patch twice
    edit: {ClusterClass/standard /spec/patches/1/name: general-size}
    refused: {ClusterClass/standard: "holds the name general-size twice"}
  - name: A class refers to no template
    edit: {ClusterClass/standard /spec/workers/machineDeployments/1/bootstrap/templateRef/kind: KubeadmConfig}
    refused: {ClusterClass/standard: "a kind that is no template"}
  - name: A class checks the health of a control plane with no machines
    base: {ClusterClass/standard /spec/controlPlane/machineInfrastructure: null}
    edit: {ClusterClass/standard /spec/controlPlane/healthCheck: {checks: {nodeStartupTimeoutSeconds: 60}}}
    refused: {ClusterClass/standard: "needs machineInfrastructure"}
  - name: A class changes a template's kind
    edit: {ClusterClass/standard /spec/infrastructure/templateRef/kind: AzureClusterTemplate}
    refused: {ClusterClass/standard: "from AWSClusterTemplate to AzureClusterTemplate"}
  - name: A variable has a reserved name
    edit: {ClusterClass/standard /spec/variables/-: {name: builtin, required: false, schema: {openAPIV3Schema: {type: string}}}}
    refused: {ClusterClass/standard: "a name that is reserved"}
  - name: A variable's default is outside its schema
    edit: {ClusterClass/standard /spec/variables/1/schema/openAPIV3Schema/default: 0}
    refused: {ClusterClass/standard: "default is below its minimum of 1"}
  - name: A patch has a reserved name
    edit: {ClusterClass/standard /spec/patches/1/name: inline}
    refused: {ClusterClass/standard: "needs another name"}
  - name: A patch is neither inline nor external
    edit: {ClusterClass/standard /spec/patches/1/definitions: null}
    refused: {ClusterClass/standard: "needs either definitions or external"}
  - name: A patch's template does not parse
    edit: {ClusterClass/standard /spec/patches/1/enabledIf: "{{ if }}"}
    refused: {ClusterClass/standard: "cannot be parsed"}
  - name: A selector names nothing
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/selector/matchResources: {controlPlane: false}}
    refused: {ClusterClass/standard: "a selector that names nothing"}
  - name: A selector matches no template
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/selector/kind: AzureMachineTemplate}
    refused: {ClusterClass/standard: "has no template of the selector"}
  - name: A patch moves a value
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/op: move}
    refused: {ClusterClass/standard: "op must be one of the values"}
  - name: A patch leaves the spec
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/path: /metadata/labels}
    refused: {ClusterClass/standard: "outside /spec"}
  - name: A patch replaces an item
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/path: /spec/template/spec/nonRootVolumes/0}
    refused: {ClusterClass/standard: "has an index"}
  - name: A patch has two values
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0/valueFrom: {variable: instanceType}}
    refused: {ClusterClass/standard: "needs exactly one of"}
  - name: A patch reads a variable that is not defined
    edit: {ClusterClass/standard /spec/patches/1/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {variable: key}}}
    refused: {ClusterClass/standard: "reads the variable key"}
  - name: A class drops a version that is in use
    edit: {ClusterClass/standard /spec/kubernetesVersions: [v1.40.0]}
    refused: {ClusterClass/standard: "uses it, and its spec.topology.version"}
  - name: A class in use is removed
    edit: {ClusterClass/standard: null}
    refused: {ClusterClass/standard: "cannot be deleted while"}
  - name: A Cluster's version is not the class's
    base: {ClusterClass/standard /spec/kubernetesVersions: [v1.33.4]}
    edit: {Cluster/prod /spec/topology/version: v1.33.9}
    refused: {Cluster/prod: "not among the class's kubernetesVersions"}
  - name: A Cluster names a worker class that is not there
    edit: {Cluster/prod /spec/topology/workers/machineDeployments/0/class: small}
    refused: {Cluster/prod: "which the class lacks"}
  - name: A Cluster enables a health check that nobody defines
    edit: {Cluster/prod /spec/topology/workers/machineDeployments/0/healthCheck: {enabled: true}}
    refused: {Cluster/prod: "neither the Cluster nor the class"}
  - name: A Cluster checks the health of a control plane with no machines
    base: {ClusterClass/standard /spec/controlPlane/machineInfrastructure: null}
    edit: {Cluster/prod /spec/topology/controlPlane/healthCheck: {checks: {nodeStartupTimeoutSeconds: 60}}}
    refused: {Cluster/prod: "whose control plane has machines"}
  - name: A Cluster sizes an autoscaled group
    edit: {Cluster/prod /spec/topology/workers/machineDeployments/0/metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"}}}
    refused: {Cluster/prod: "the autoscaler's annotations"}
  - name: A Cluster holds a group twice
    edit: {Cluster/prod /spec/topology/workers/machineDeployments/1/name: web}
    refused: {Cluster/prod: "two items of the same name"}
  - name: A Cluster lacks a required variable
    base: {ClusterClass/standard /spec/variables/0: {name: instanceType, required: true, schema: {openAPIV3Schema: {type: string}}}}
    edit: {Cluster/prod /spec/topology/variables: []}
    refused: {Cluster/prod: "is required by the class"}
  - name: A Cluster's variable does not match its pattern
    base: {ClusterClass/standard /spec/variables/0/schema/openAPIV3Schema/pattern: "^\\p{Ll}"}
    edit: {Cluster/prod /spec/topology/variables/0/value: M7i}
    refused: {Cluster/prod: "does not match the pattern"}
---
objects:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: things.acme.example}
    spec:
      group: acme.example
      scope: Namespaced
      names: {kind: Thing, plural: things}
      versions:
        - name: v1
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: [zone]
                  properties:
                    zone: {type: string, enum: [a, b]}
                    size: {type: integer, maximum: 9}
                    id: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
  - {apiVersion: acme.example/v1, kind: Thing, metadata: {name: one}, spec: {zone: a, size: 1, id: first}}
cases:
  - name: A value is outside the CRD's enum
    edit: {Thing/one /spec/zone: c}
    refused: {Thing/one: spec.zone must be one of}
  - name: A value is above the CRD's maximum
    edit: {Thing/one /spec/size: 10}
    refused: {Thing/one: spec.size is above its maximum of 9}
  - name: A field that the CRD requires is removed
    edit: {Thing/one /spec/zone: null}
    refused: {Thing/one: spec.zone is required}
  - name: A field that the CRD lacks is added
    edit: {Thing/one /spec/colour: red}
    refused: {Thing/one: spec.colour is no field of its schema}
  - name: A field that the CRD freezes is changed
    edit: {Thing/one /spec/id: second}
    refused: {Thing/one: "spec.id breaks a rule of its schema: `self == oldSelf`"}
  - name: The server forgives a fault that an object already holds
    base: {Thing/one /spec/size: 10}
    edit: {Thing/one /spec/zone: b}
