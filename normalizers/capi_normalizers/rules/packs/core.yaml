format: 1
about: Core Cluster API. Sources are in kubernetes-sigs/cluster-api.
define:
  timeouts: &timeouts
    cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}: spec.template.spec
    cluster.x-k8s.io/Machine: spec
    cluster.x-k8s.io/Cluster: spec.topology.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}
    cluster.x-k8s.io/ClusterClass: spec.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}
  health: &health
    cluster.x-k8s.io/MachineHealthCheck: spec
    cluster.x-k8s.io/Cluster: spec.topology.{controlPlane,workers.machineDeployments[*]}.machineHealthCheck
    cluster.x-k8s.io/ClusterClass: spec.{controlPlane,workers.machineDeployments[*]}.machineHealthCheck
  references: &references
    cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}: spec.template.spec.{infrastructureRef,bootstrap.configRef}
    cluster.x-k8s.io/Machine: spec.{infrastructureRef,bootstrap.configRef}
    cluster.x-k8s.io/Cluster: spec.{infrastructureRef,controlPlaneRef}
  class-references: &class-references
    cluster.x-k8s.io/ClusterClass: spec.{infrastructure,controlPlane,controlPlane.machineInfrastructure,workers.{machineDeployments,machinePools}[*].template.{bootstrap,infrastructure}}.ref
  all-references: &all-references
    <<: [*references, *class-references]
    cluster.x-k8s.io/MachineHealthCheck: spec.remediationTemplate
    "cluster.x-k8s.io/{Cluster}": spec.topology.{controlPlane,workers.machineDeployments[*]}.machineHealthCheck.remediationTemplate
    "cluster.x-k8s.io/{ClusterClass}": spec.{controlPlane,workers.machineDeployments[*]}.machineHealthCheck.remediationTemplate
  all: &all
    - cluster.x-k8s.io/{MachineDeployment,Cluster,ClusterClass,MachineSet,Machine,MachinePool,MachineHealthCheck,MachineDrainRule}
    - addons.cluster.x-k8s.io/ClusterResourceSet
    - runtime.cluster.x-k8s.io/ExtensionConfig
    - infrastructure.cluster.x-k8s.io/{DockerCluster,DockerClusterTemplate,DockerMachineTemplate,DockerMachinePool,DockerMachinePoolTemplate,DevCluster,DevClusterTemplate,DevMachineTemplate}
  embedded: &embedded
    cluster.x-k8s.io/Cluster: spec.topology.{controlPlane,workers.machineDeployments[*]}
    cluster.x-k8s.io/ClusterClass: spec.{controlPlane,workers.machineDeployments[*]}
  hooks: &hooks cluster-api internal/webhooks at v1.10
  conversion: &conversion cluster-api api/core/v1beta1/conversion.go
  generations: &generations [v1beta1, v1beta2]
  stored: &stored {stored-at: {version: v1beta2}}
  class: &class
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: ClusterClass
    metadata: {name: c, namespace: fleet}
    spec: {variables: [{name: v, schema: {openAPIV3Schema: {default: {}, properties: {port: {default: 1}}}}}]}
rules:
  - id: core/zero-values
    type: omitted
    rewrite: always
    kinds: *all
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the trip through Go types adds or drops it.
    source: cluster-api api/core/v1beta1/*_types.go
    cases: [{at: spec, version: v1beta1, live: {}, noise: {paused: false}, real: {replicas: 0}}]
  - id: core/schema-flags
    type: omitted
    value: false
    kinds: [cluster.x-k8s.io/ClusterClass]
    paths: ["spec.variables[*].schema.openAPIV3Schema.{properties.*,items,additionalProperties}.{,properties.*.,items.,properties.*.properties.*.,properties.*.items.,items.properties.*.}{uniqueItems,exclusiveMinimum,exclusiveMaximum,x-kubernetes-*}"]
    when: {versions: [v1beta1]}
    reason: The trip through Go types drops a false flag from a nested variable schema too.
    source: cluster-api api/core/v1beta1/clusterclass_types.go
    cases: [{at: "spec.variables[*].schema.openAPIV3Schema.properties.a", live: {type: array},
             noise: {type: array, uniqueItems: false}, real: {type: array, default: false}}]
  - id: core/version-prefix
    type: equivalent
    comparator: version-prefix
    rewrite: always
    kinds:
      cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}: spec.template.spec
      cluster.x-k8s.io/Machine: spec
      cluster.x-k8s.io/Cluster: spec.topology
    paths: [version]
    reason: The webhook puts a v before the version. Every patch level counts, since it replaces machines.
    source: *hooks
    cases: [{at: spec.template.spec.version, live: v1.31.4, noise: 1.31.4, real: v1.31.5}]
  - id: core/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *timeouts
    paths: ["node{Drain,VolumeDetach,Deletion}Timeout"]
    when: {versions: [v1beta1, v1alpha4, v1alpha3]}
    reason: A duration comes back in Go's spelling.
    source: *hooks
    cases: [{at: spec.template.spec.nodeDrainTimeout, live: 1m30s, noise: 90s, real: 90m}]
  - id: core/health-check-durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *health
    paths: [nodeStartupTimeout, "{unhealthyConditions,unhealthyMachineConditions}[*].timeout"]
    when: {versions: [v1beta1, v1alpha4, v1alpha3]}
    reason: A duration comes back in Go's spelling.
    source: kubernetes-sigs/cluster-api#4468
    cases: [{at: spec.nodeStartupTimeout, live: 10m0s, noise: 10m, real: 0s}]
  - id: core/whole-seconds
    type: equivalent
    comparator: whole-seconds
    kinds: {<<: *timeouts, cluster.x-k8s.io/MachineHealthCheck: spec}
    paths: ["node{Drain,VolumeDetach,Deletion,Startup}Timeout", "{,machineHealthCheck.}unhealthyConditions[*].timeout"]
    when: {versions: [v1beta1], test: *stored}
    reason: v1beta2 stores whole seconds.
    source: *conversion
    cases: [{kind: cluster.x-k8s.io/Machine, at: spec, live_version: v1beta2, live: {deletion: {nodeDrainTimeoutSeconds: 1}},
             noise: {nodeDrainTimeout: 1500ms}, real: {nodeDrainTimeout: 2s}}]
  - id: core/timestamps
    type: equivalent
    comparator: timestamp
    rewrite: always
    kinds: {cluster.x-k8s.io/MachineDeployment: spec, cluster.x-k8s.io/Cluster: "spec.topology{,.controlPlane,.workers.machineDeployments[*]}"}
    paths: [rolloutAfter, rollout.after]
    reason: A time comes back in UTC.
    source: *hooks
    cases: [{at: spec.rollout.after, live: "2026-01-01T09:00:00Z", noise: "2026-01-01T10:00:00+01:00", real: "2026-01-01T10:00:00Z"}]
  - id: core/reference-version
    type: equivalent
    comparator: api-group
    kinds: *references
    paths: [apiVersion]
    reason: The controller moves a reference to the highest version in the provider's contract label.
    source: "kubernetes-sigs/cluster-api#2774, #12764"
    cases: [{at: spec.template.spec.infrastructureRef.apiVersion, version: v1beta1, live: a.io/v1beta2, noise: a.io/v1beta1, real: b.io/v1beta2}]
  - id: core/class-reference-version
    type: equivalent
    comparator: api-group
    kinds: *class-references
    paths: [apiVersion]
    when: {versions: [v1beta1, v1alpha4], live: {status: null}, test: rewritten}
    reason: Up to v1.2.2, when a ClusterClass had no status, the controller moved its references to the contract's version.
    source: "kubernetes-sigs/cluster-api#6220, #7231"
    cases: [{at: spec.infrastructure.ref.apiVersion, live: a.io/v1alpha4, noise: a.io/v1beta1, real_applied: a.io/v1alpha4, real: a.io/v1beta1}]
  - id: core/reference-namespace
    type: filled
    kinds: *all-references
    defaults: {namespace: "${metadata.namespace}"}
    reason: The webhook fills in the object's own namespace.
    source: *hooks
    cases: [{kind: cluster.x-k8s.io/Cluster, at: spec.infrastructureRef, version: v1beta1, live: {namespace: fleet}, noise: {}, real: {namespace: other}}]
  - id: core/cluster-fields
    type: filled
    kinds: [cluster.x-k8s.io/Cluster, "infrastructure.cluster.x-k8s.io/{DockerCluster,DevCluster}"]
    paths: ["spec.controlPlaneEndpoint.{host,port}"]
    reason: The controller copies the provider's endpoint.
    source: cluster-api cluster_controller_phases.go
    cases: [{at: spec.controlPlaneEndpoint, live: {host: a, port: 1}, noise: {host: "", port: 0}, real: {host: b, port: 1}}]
  - id: core/topology-references
    type: filled
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.{infrastructureRef,controlPlaneRef}"]
    when: {live: {spec.topology: {}}}
    reason: The topology controller makes these objects and refers to them.
    source: cluster-api desired_state.go
    cases: [{at: spec, live: {topology: {}, controlPlaneRef: {name: a}}, noise: {topology: {}}, real: {topology: {}, controlPlaneRef: {name: b}}}]
  - id: core/default-variables
    type: added
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.topology.variables[*]"]
    when: {test: class-default}
    despite_owner: true
    reason: The webhook appends each ClusterClass variable that has a default.
    source: kubernetes-sigs/cluster-api#5754
    cases: [{at: spec.topology.variables, both: &uses {spec: {topology: {classRef: {name: c}}}}, context: [*class],
             live: [{name: v, value: {port: 1}}], noise: [], real_live: [{name: v, value: {port: 2}}], real: []}]
  - id: core/variable-defaults
    type: filled
    kinds: {cluster.x-k8s.io/Cluster: "spec.topology.{variables,{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}.variables.overrides}[*].value"}
    paths: ["**"]
    blanks: []
    when: {test: class-default}
    despite_owner: true
    reason: The webhook fills the ClusterClass's defaults into a variable's value.
    source: cluster-api cluster_variable_defaulting.go
    cases: [{at: "spec.topology.variables[*]", both: *uses, context: [*class], managed_by: helm, live: {name: v, value: {port: 1}},
             noise: {name: v, value: {}}, real_live: {name: v, value: {port: 2}}, real: {name: v, value: {}}}]
  - id: core/topology-keys
    type: keyed
    keys: [[name], [class]]
    kinds: {cluster.x-k8s.io/Cluster: spec, cluster.x-k8s.io/ClusterClass: spec}
    paths: ["{,topology.}workers.{machineDeployments,machinePools}", topology.variables, "topology.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}.variables.overrides"]
    reason: Workers and variables are known by name or class, also where an old CRD declares no key.
    source: cluster-api api/core/v1beta1/cluster_types.go
    cases: [{at: spec.topology.workers.machineDeployments, version: v1alpha4, live: [{name: a}, {name: b}], noise: [{name: b}, {name: a}], real: [{name: b}]}]
  - id: core/autoscaled-replicas
    type: delegated
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachinePool,MachineSet}"]
    paths: [spec.replicas]
    when:
      test:
        within-annotations:
          low: cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size
          high: cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
    reason: The cluster autoscaler sets the count, within the annotated bounds.
    source: "kubernetes-sigs/cluster-api#5906, #7990"
    cases:
      - {at: spec.replicas, live: 5, noise: 2, real_live: 9, real: 2, both: {metadata: {annotations: {
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"}}}}
  - id: core/externally-managed-replicas
    type: delegated
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: [spec.replicas]
    when: {test: {annotated: {key: cluster.x-k8s.io/replicas-managed-by, unless: "false"}}}
    reason: An outside autoscaler sizes the pool, and the provider copies the size here.
    source: kubernetes-sigs/cluster-api#7107
    cases:
      - {live: {metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: ""}}, spec: {replicas: 5}}, noise: {spec: {replicas: 1}},
         real_live: {metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: "false"}}, spec: {replicas: 5}}, real: {spec: {replicas: 1}}}
  - id: core/cluster-name-label
    type: filled
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool,MachineHealthCheck}"]
    defaults: {'{metadata.labels,spec.selector.matchLabels,spec.template.metadata.labels}["cluster.x-k8s.io/cluster-name"]': "${spec.clusterName}"}
    reason: The webhook labels and selects by the cluster's name.
    source: *hooks
    cases: [{at: spec.selector.matchLabels, both: {spec: {clusterName: a}}, managed_by: helm, live: {cluster.x-k8s.io/cluster-name: a},
             noise: {}, real_live: {pool: a}, real: {}}]
  - id: core/deployment-name-label
    type: filled
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet}"]
    paths: ['spec.{selector.matchLabels,template.metadata.labels}["cluster.x-k8s.io/{deployment,set}-name"]']
    value: ${metadata.name}
    reason: The webhook fills an empty selector with the object's name.
    source: *hooks
    cases: [{at: spec.selector.matchLabels, managed_by: helm, live: {cluster.x-k8s.io/deployment-name: example}, noise: {},
             real_live: {cluster.x-k8s.io/deployment-name: other}, real: {}}]
  - id: core/string-defaults
    type: filled
    kinds: [cluster.x-k8s.io/MachineDeployment, addons.cluster.x-k8s.io/ClusterResourceSet]
    defaults:
      spec.strategy: ApplyOnce
      spec.{strategy,rollout.strategy}.type: RollingUpdate
      spec.{strategy,rollout.strategy}.rollingUpdate.maxSurge: 1
      spec.{strategy,rollout.strategy}.rollingUpdate.maxUnavailable: 0
    reason: The webhook fills in the default strategy.
    source: *hooks
    cases: [{kind: addons.cluster.x-k8s.io/ClusterResourceSet, at: spec.strategy, live: ApplyOnce, noise: "", real: Reconcile}]
  - id: core/health-check-defaults
    type: filled
    kinds: [cluster.x-k8s.io/MachineHealthCheck]
    defaults: {spec.nodeStartupTimeout: 10m0s, spec.checks.nodeStartupTimeoutSeconds: 600, spec.maxUnhealthy: 100%}
    reason: The webhook gives a node ten minutes to start, and sets no limit on unhealthy ones.
    source: *hooks
    cases: [{at: spec.checks.nodeStartupTimeoutSeconds, live: 600, applied: 600, noise: null, real_live: 60, real_applied: 60, real: null}]
  - id: core/pool-instances
    type: filled
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: [spec.providerIDList]
    reason: The controller copies the provider's list of instances.
    source: cluster-api machinepool_controller_phases.go
    cases: [{at: spec.providerIDList, live: [a], noise: [], real: [b]}]
  - id: core/pool-bootstrap-secret
    type: filled
    kinds: {cluster.x-k8s.io/MachinePool: spec.template.spec, cluster.x-k8s.io/Machine: spec}
    paths: [bootstrap.dataSecretName]
    when: {live: {.configRef: {}}}
    reason: The controller names the Secret that the bootstrap config produced.
    source: "kubernetes-sigs/cluster-api#6563, #8667"
    cases: [{at: spec.template.spec.bootstrap, live: {configRef: {name: a}, dataSecretName: a}, noise: {configRef: {name: a}, dataSecretName: ""},
             real_live: {dataSecretName: a}, real: {dataSecretName: ""}}]

  - id: core/v1beta2-timeouts
    type: moved
    between: *generations
    convert: seconds
    kinds: *timeouts
    paths: [{old: "node{Drain,VolumeDetach,Deletion}Timeout", new: "deletion.node{Drain,VolumeDetach,Deletion}TimeoutSeconds"}]
    reason: v1beta2 holds these timeouts as seconds under deletion.
    source: *conversion
    cases: [{at: spec.template.spec, live: {deletion: {nodeDrainTimeoutSeconds: 600}}, noise: {nodeDrainTimeout: 10m}, real: {nodeDrainTimeout: 10s}}]
  - id: core/v1beta2-references
    type: moved
    between: *generations
    convert: api-group
    kinds: *references
    paths: [{old: apiVersion, new: apiGroup}]
    reason: A v1beta2 reference holds a group and no version.
    source: *conversion
    cases: [{at: spec.template.spec.infrastructureRef, live: {apiGroup: a.io}, noise: {apiVersion: a.io/v1}, real: {apiVersion: b.io/v1}}]
  - id: core/v1beta2-reference-namespace
    type: omitted
    kinds: *all-references
    paths: [namespace]
    value: ${metadata.namespace}
    when: {test: converted}
    reason: A v1beta2 reference holds no namespace, since it is always the object's own.
    source: *conversion
    cases: [{kind: cluster.x-k8s.io/Cluster, at: spec.infrastructureRef, version: v1beta1, live_version: v1beta2, live: {name: a},
             noise: {name: a, namespace: fleet}, real: {name: a, namespace: other}}]
  - id: core/v1beta2-cluster
    type: moved
    between: *generations
    kinds: [cluster.x-k8s.io/Cluster]
    paths: [{old: "spec.topology.{class,classNamespace}", new: "spec.topology.classRef.{name,namespace}"}]
    reason: v1beta2 names the class in classRef.
    source: *conversion
    cases: [{at: spec.topology, live: {classRef: {name: a}}, noise: {class: a}, real: {class: b}}]
  - id: core/v1beta2-strategy
    type: moved
    between: *generations
    kinds:
      cluster.x-k8s.io/MachineDeployment: spec
      cluster.x-k8s.io/Cluster: spec.topology.workers.machineDeployments[*]
      cluster.x-k8s.io/ClusterClass: spec.workers.machineDeployments[*]
    paths:
      - {old: "strategy.{type,rollingUpdate.maxSurge,rollingUpdate.maxUnavailable}", new: "rollout.strategy.{type,rollingUpdate.maxSurge,rollingUpdate.maxUnavailable}"}
      - {old: strategy.rollingUpdate.deletePolicy, new: deletion.order}
    reason: v1beta2 holds the strategy under rollout and deletion.
    source: *conversion
    cases: [{at: spec, live: {deletion: {order: Oldest}}, noise: {strategy: {rollingUpdate: {deletePolicy: Oldest}}},
             real: {strategy: {rollingUpdate: {deletePolicy: Newest}}}}]
  - id: core/v1beta2-workers
    type: moved
    between: *generations
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachinePool,MachineSet}"]
    paths:
      - {old: spec.minReadySeconds, new: spec.template.spec.minReadySeconds}
      - {old: "spec.{rolloutAfter,machineNamingStrategy,strategy.remediation.maxInFlight}", new: "spec.{rollout.after,machineNaming,remediation.maxInFlight}"}
    reason: v1beta2 renames these fields.
    source: *conversion
    cases: [{at: spec, live: {template: {spec: {minReadySeconds: 30}}}, noise: {minReadySeconds: 30}, real: {minReadySeconds: 3}}]
  - id: core/v1beta2-machine-set
    type: moved
    between: *generations
    kinds: [cluster.x-k8s.io/MachineSet]
    paths: [{old: spec.deletePolicy, new: spec.deletion.order}]
    reason: v1beta2 renames this field.
    source: *conversion
    cases: [{at: spec, live: {deletion: {order: Oldest}}, noise: {deletePolicy: Oldest}, real: {deletePolicy: Newest}}]
  - id: core/v1beta2-health-check
    type: moved
    between: *generations
    kinds: [cluster.x-k8s.io/MachineHealthCheck]
    paths:
      - {old: "spec.{unhealthyConditions,unhealthyMachineConditions}", new: "spec.checks.{unhealthyNodeConditions,unhealthyMachineConditions}"}
      - {old: "spec.{maxUnhealthy,unhealthyRange,remediationTemplate}", new: "spec.remediation.{triggerIf.unhealthyLessThanOrEqualTo,triggerIf.unhealthyInRange,templateRef}"}
    reason: v1beta2 splits a health check into checks and remediation.
    source: *conversion
    cases: [{at: spec, live: {remediation: {triggerIf: {unhealthyLessThanOrEqualTo: 40%}}}, noise: {maxUnhealthy: 40%}, real: {maxUnhealthy: 40}}]
  - id: core/v1beta2-health-check-seconds
    type: moved
    between: *generations
    convert: seconds
    kinds: [cluster.x-k8s.io/MachineHealthCheck]
    paths:
      - old: spec.{nodeStartupTimeout,unhealthyConditions[*].timeout,unhealthyMachineConditions[*].timeout}
        new: spec.checks.{nodeStartupTimeout,unhealthyNodeConditions[*].timeout,unhealthyMachineConditions[*].timeout}Seconds
    reason: v1beta2 holds these timeouts as seconds.
    source: *conversion
    cases: [{at: spec, live: {checks: {unhealthyNodeConditions: [{timeoutSeconds: 300}]}}, noise: {unhealthyConditions: [{timeout: 5m}]},
             real: {unhealthyConditions: [{timeout: 5s}]}}]
  - id: core/v1beta2-topology-health-check
    type: moved
    between: *generations
    kinds: *embedded
    paths:
      - old: machineHealthCheck.{enable,unhealthyConditions,unhealthyMachineConditions,maxUnhealthy,unhealthyRange,remediationTemplate}
        new: healthCheck.{enabled,checks.unhealthyNodeConditions,checks.unhealthyMachineConditions,remediation.triggerIf.unhealthyLessThanOrEqualTo,remediation.triggerIf.unhealthyInRange,remediation.templateRef}
      - {old: strategy.remediation.maxInFlight, new: healthCheck.remediation.maxInFlight}
    reason: v1beta2 calls it healthCheck and lays it out like a MachineHealthCheck.
    source: *conversion
    cases: [{at: spec.topology.controlPlane, live: {healthCheck: {enabled: true}}, noise: {machineHealthCheck: {enable: true}},
             real: {machineHealthCheck: {enable: false}}}]
  - id: core/v1beta2-topology-health-check-seconds
    type: moved
    between: *generations
    convert: seconds
    kinds: *embedded
    paths:
      - old: machineHealthCheck.{nodeStartupTimeout,unhealthyConditions[*].timeout,unhealthyMachineConditions[*].timeout}
        new: healthCheck.checks.{nodeStartupTimeout,unhealthyNodeConditions[*].timeout,unhealthyMachineConditions[*].timeout}Seconds
    reason: v1beta2 holds these timeouts as seconds.
    source: *conversion
    cases: [{at: spec.topology.controlPlane, live: {healthCheck: {checks: {nodeStartupTimeoutSeconds: 60}}},
             noise: {machineHealthCheck: {nodeStartupTimeout: 1m}}, real: {machineHealthCheck: {nodeStartupTimeout: 1s}}}]
  - id: core/v1beta2-class
    type: moved
    between: *generations
    kinds: {cluster.x-k8s.io/ClusterClass: spec}
    paths:
      - {old: "{infrastructure,controlPlane,controlPlane.machineInfrastructure}.ref", new: "{infrastructure,controlPlane,controlPlane.machineInfrastructure}.templateRef"}
      - old: workers.{machineDeployments,machinePools}[*].{template.metadata,template.bootstrap.ref,template.infrastructure.ref,namingStrategy}
        new: workers.{machineDeployments,machinePools}[*].{metadata,bootstrap.templateRef,infrastructure.templateRef,naming}
      - {old: "{controlPlane.namingStrategy,infrastructureNamingStrategy}", new: "{controlPlane,infrastructure}.naming"}
      - {old: "variables[*].metadata", new: "variables[*].deprecatedV1Beta1Metadata"}
      - {old: "patches[*].external.{generate,validate}Extension", new: "patches[*].external.{generatePatches,validateTopology}Extension"}
    reason: v1beta2 renames these parts of a class.
    source: *conversion
    cases: [{at: spec.infrastructure, live: {templateRef: {apiVersion: a.io/v1}}, noise: {ref: {apiVersion: a.io/v1}}, real: {ref: {apiVersion: a.io/v2}}}]
  - id: core/v1beta2-reference-details
    type: omitted
    kinds: *all-references
    paths: ["{uid,resourceVersion,fieldPath}"]
    value: ${*}
    when: {test: *stored}
    reason: A v1beta2 reference names its object by kind and name alone.
    source: *conversion
    cases: [{kind: cluster.x-k8s.io/Cluster, at: spec.infrastructureRef, version: v1beta1, live_version: v1beta2, live: {name: a},
             noise: {name: a, uid: b}, real: {name: b, uid: b}}]
  - id: core/v1beta2-gone
    type: omitted
    kinds: ["cluster.x-k8s.io/{MachineDeployment,Cluster}"]
    paths:
      - spec.{progressDeadlineSeconds,topology.rolloutAfter}
      - spec.topology.{variables,{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}.variables.overrides}[*].definitionFrom
    value: ${*}
    when: {test: *stored}
    reason: No controller acts on this field, and v1beta2 does not store it.
    source: *conversion
    cases: [{at: spec, version: v1beta1, live_version: v1beta2, live: {}, noise: {progressDeadlineSeconds: 3}, real: {replicas: 3}},
            {at: spec, version: v1beta1, live: {}, noise: {progressDeadlineSeconds: 3}, real: {replicas: 3},
             both: &read-back {metadata: {annotations: {cluster.x-k8s.io/conversion-data: '{"apiVersion":"cluster.x-k8s.io/v1beta2"}'}}}}]
  - id: core/v1beta2-revision-history
    type: omitted
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: [spec.revisionHistoryLimit]
    value: ${*}
    when: {test: *stored}
    reason: v1beta2 keeps no history. An old MachineSet is deleted once it has no machines.
    source: *conversion
    cases: [{at: spec, version: v1beta1, live_version: v1beta2, live: {}, noise: {revisionHistoryLimit: 3}, real: {replicas: 3}}]
  - id: core/v1beta2-empty-strings
    type: omitted
    kinds: *timeouts
    paths: [version, failureDomain, providerID]
    value: ""
    when: {test: *stored}
    reason: v1beta2 cannot tell an empty string from none here.
    source: *conversion
    cases: [{at: spec.template.spec, version: v1beta1, both: *read-back, live: {}, noise: {failureDomain: ""}, real: {failureDomain: a}}]
  - id: core/v1beta2-empty-structs
    type: omitted
    kinds: *all
    paths: ["spec.**"]
    value: {}
    when: {test: {struct-stored-at: {version: v1beta2}}}
    reason: v1beta2 does not store an empty struct.
    source: *conversion
    cases: [{at: spec, version: v1beta1, live_version: v1beta2, live: {}, noise: {strategy: {}}, real: {strategy: {type: OnDelete}}}]

  - id: core/machine-rollout
    type: impact
    effect: rollout
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.template.spec.{version,bootstrap,infrastructureRef,failureDomain}.**"]
    reason: The machines are no longer up to date, and may be replaced.
    source: &up-to-date cluster-api mdutil.MachineTemplateUpToDate at v1.14.0
    cases: [{at: spec.template.spec.version, live: v1.32.4, real: v1.33.1}]
  - id: core/machine-in-place
    type: impact
    effect: in-place
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths:
      - spec.template.{metadata,spec.{minReadySeconds,readinessGates,taints,deletion,node*Timeout,providerID}}.**
      - spec.{strategy,rollout.strategy,deletion,remediation,minReadySeconds,paused,machineNaming*,progressDeadlineSeconds,revisionHistoryLimit}.**
    reason: This takes effect without replacing a machine.
    source: *up-to-date
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]
  - id: core/pool-rollout
    type: impact
    effect: rollout
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: ["spec.template.spec.{version,bootstrap,infrastructureRef}.**"]
    reason: The infrastructure provider may replace the pool's machines.
    source: The Cluster API Book, MachinePools
    cases: [{at: spec.template.spec.version, live: v1.32.4, real: v1.33.1}]
  - id: core/pool-in-place
    type: impact
    effect: in-place
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: ["spec.template.spec.{minReadySeconds,deletion,node*Timeout,readinessGates,taints,providerID}.**", spec.minReadySeconds]
    reason: This takes effect without replacing a machine.
    source: cluster-api machinepool_controller_phases.go
    cases: [{at: spec.template.spec.minReadySeconds, live: 1, real: 2}]
  - id: core/scale
    type: impact
    effect: scale
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachinePool,MachineSet}"]
    paths: [spec.replicas]
    reason: Machines are added or removed.
    source: The Cluster API Book, Scaling Nodes
    cases: [{at: spec.replicas, live: 1, real: 2}]
  - id: core/immutable-cluster-name
    type: impact
    effect: immutable
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachinePool,MachineSet,MachineHealthCheck}"]
    paths: [spec.clusterName]
    reason: The webhook refuses the update. Make an object with a new name.
    source: *hooks
    cases: [{at: spec.clusterName, live: a, real: b}]
  - id: core/class-settings
    type: impact
    effect: in-place
    kinds: {cluster.x-k8s.io/ClusterClass: "spec.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}"}
    paths: ["{deletion,node*Timeout,healthCheck,machineHealthCheck,readinessGates,taints,minReadySeconds,strategy,rollout.strategy}.**"]
    reason: No patch can read this, and it takes effect without replacing a machine.
    source: &topology cluster-api exp/topology/desiredstate/desired_state.go at v1.14.0
    cases: [{at: spec.controlPlane.deletion.nodeDrainTimeoutSeconds, live: 1, real: 2}]
  - id: core/policy-in-place
    type: impact
    effect: in-place
    kinds: [cluster.x-k8s.io/Cluster]
    paths: [spec.paused]
    reason: This takes effect without replacing a machine.
    source: kubernetes-sigs/cluster-api#12742
    cases: [{at: spec.paused, live: true, real: false}]
  - id: core/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{DockerMachineTemplate,DockerClusterTemplate,DevMachineTemplate,DevClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api test/infrastructure/docker, the templates' webhooks
    cases: [{at: spec.template.spec.customImage, live: a, real: b}]
  - id: core/rollout-after
    type: impact
    effect: rollout
    kinds: &timed [cluster.x-k8s.io/MachineDeployment, controlplane.cluster.x-k8s.io/KubeadmControlPlane]
    paths: ["spec.{rolloutAfter,rollout.after}"]
    may_roll: true
    reason: It may roll. Once that time has come, each machine that is older than it is replaced.
    source: cluster-api v1.14.0, ShouldRolloutAfter
    cases: [{at: spec.rollout.after, real: "2026-01-01T00:00:00Z"}]
  - id: core/rollout-after-removed
    type: impact
    effect: in-place
    kinds: *timed
    paths: ["spec.{rolloutAfter,rollout.after}"]
    when: {test: removed}
    reason: Without a time, no machine is too old.
    source: cluster-api v1.14.0, ShouldRolloutAfter
    cases: [{at: spec.rollout.after, live: &then "2026-01-01T00:00:00Z", applied: *then, real: null}]

  - id: core/skipped-minor
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/Cluster: spec.topology
      controlplane.cluster.x-k8s.io/{KubeadmControlPlane,AWSManagedControlPlane}: spec
      infrastructure.cluster.x-k8s.io/{AzureManagedControlPlane,AzureASOManagedControlPlane,GCPManagedControlPlane,OCIManagedControlPlane}: spec
    paths: [version]
    when: {test: skips-minor, unless_desired: &unchecked {'metadata.annotations["unsafe.topology.cluster.x-k8s.io/disable-update-version-check"]': "${*}"}}
    reason: The upgrade skips a minor version. Go one minor version at a time.
    source: &webhooks cluster-api v1.14.0, core/webhooks/admission
    cases: [{at: spec.topology.version, live: v1.31.4, real: v1.33.0}]
  - id: core/downgrade
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: [spec.topology.version]
    when: {test: lowers-version, unless_desired: *unchecked}
    reason: A topology's version cannot be lowered.
    source: *webhooks
    cases: [{at: spec.topology.version, live: v1.33.1, real: v1.33.0}]
  - id: core/partial-version
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/Cluster: spec.topology
      cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}: spec.template.spec
      controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec
    paths: [version]
    when: {test: no-full-version}
    reason: A version must have all three numbers, as v1.33.1 has.
    source: *webhooks
    cases: [{at: spec.topology.version, live: v1.33.1, real: v1.34}]
  - id: core/topology-added-or-removed
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.topology.**"]
    when:
      test: {comes-or-goes: {path: spec.topology}}
      unless_desired: {'metadata.annotations["unsafe.topology.cluster.x-k8s.io/disable-update-class-name-check"]': "${*}"}
    reason: A Cluster that exists can neither gain a topology nor lose it.
    source: *webhooks
    cases: [{at: spec, live: {paused: true}, real: {paused: true, topology: {version: v1.33.1}}}]
  - id: core/control-plane-removed
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.controlPlaneRef.**"]
    when: {desired: {spec.controlPlaneRef: null, spec.topology: null}}
    reason: A Cluster cannot lose its control plane.
    source: *webhooks
    cases: [{at: spec.controlPlaneRef, live: &named {name: a}, applied: *named, real: null}]
  - id: core/infrastructure-removed
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.infrastructureRef.**"]
    when: {desired: {spec.infrastructureRef: null, spec.topology: null}}
    reason: A Cluster cannot lose its infrastructure.
    source: *webhooks
    cases: [{at: spec.infrastructureRef, live: *named, applied: *named, real: null}]
  - id: core/bad-cidr
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.clusterNetwork.{pods,services}.cidrBlocks.**"]
    when: {test: no-cidr}
    reason: Each block must be a CIDR, such as 10.0.0.0/16.
    source: *webhooks
    cases: [{at: spec.clusterNetwork.pods.cidrBlocks, live: [10.0.0.0/16], real: [10.0.0.0]}]
  - id: core/no-room-to-roll
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/MachineDeployment: spec
      cluster.x-k8s.io/Cluster: spec.topology.workers.machineDeployments[*]
      cluster.x-k8s.io/ClusterClass: spec.workers.machineDeployments[*]
    paths: ["{strategy,rollout.strategy}.rollingUpdate.{maxSurge,maxUnavailable}"]
    when: {desired: {.maxSurge: 0, .maxUnavailable: 0}}
    reason: maxSurge and maxUnavailable cannot both be 0.
    source: *webhooks
    cases: [{at: spec.rollout.strategy.rollingUpdate, live: {maxSurge: 1, maxUnavailable: 0}, real: {maxSurge: 0, maxUnavailable: 0}}]
  - id: core/selector-misses-template
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.{selector,template.metadata.labels}.**"]
    when: {test: selector-misses-template}
    reason: The template's labels must match the selector.
    source: *webhooks
    cases: [{at: spec.template.metadata.labels, both: {spec: {selector: {matchLabels: {pool: a}}}}, live: {pool: a}, real: {pool: b}}]
  - id: core/immutable-resource-set
    type: impact
    effect: immutable
    kinds: [addons.cluster.x-k8s.io/ClusterResourceSet]
    paths: ["spec.{strategy,clusterSelector}.**"]
    reason: The webhook refuses the update. Make a ClusterResourceSet with a new name.
    source: *webhooks
    cases: [{at: spec.strategy, live: ApplyOnce, real: Reconcile}]
  - id: core/settings-in-place
    type: impact
    effect: in-place
    kinds: ["cluster.x-k8s.io/{MachineHealthCheck,MachineDrainRule,Cluster,ClusterClass}", addons.cluster.x-k8s.io/ClusterResourceSet]
    paths:
      - "spec.{checks,remediation,unhealthyConditions,maxUnhealthy,unhealthyRange,nodeStartupTimeout,remediationTemplate}.**"
      - "spec.{drain,machines,pods,availabilityGates,resources}.**"
    reason: This changes how healthy machines are told from others, drained or given add-ons, and replaces none by itself.
    source: cluster-api v1.14.0, api/core/v1beta2, api/addons/v1beta2
    cases: [{at: spec.checks.nodeStartupTimeoutSeconds, live: 600, real: 900}]

  - id: core/on-delete
    type: impact
    effect: deferred
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.template.spec.{version,bootstrap,infrastructureRef,failureDomain}.**", "spec.{rolloutAfter,rollout.after}"]
    when: {desired: {spec.rollout.strategy.type: OnDelete}}
    reason: The strategy is OnDelete, so each machine stays as it is until someone deletes it.
    source: cluster-api v1.14.0, core/reconcilers/machinedeployment, rolloutOnDelete
    cases: [{at: spec.template.spec.version, both: {spec: {rollout: {strategy: {type: OnDelete}}}}, live: v1.32.4, real: v1.33.1}]

  - id: core/v1beta1-on-delete
    type: impact
    effect: deferred
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.template.spec.{version,bootstrap,infrastructureRef,failureDomain}.**", "spec.{rolloutAfter,rollout.after}"]
    when: {desired: {spec.strategy.type: OnDelete}}
    reason: The strategy is OnDelete, so each machine stays as it is until someone deletes it.
    source: cluster-api v1.14.0, core/reconcilers/machinedeployment, rolloutOnDelete
    cases: [{version: v1beta1, at: spec.template.spec.version, both: {spec: {strategy: {type: OnDelete}}}, live: v1.32.4, real: v1.33.1}]

  - id: core/on-delete-ended
    type: impact
    effect: rollout
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.{strategy,rollout.strategy}.type"]
    when: {live: {.type: OnDelete}}
    may_roll: true
    reason: It may roll. Each machine that OnDelete has kept out of date is replaced.
    source: cluster-api v1.14.0, core/reconcilers/machinedeployment
    cases: [{at: spec.rollout.strategy.type, live: OnDelete, real: RollingUpdate}]

  - id: core/applied-once
    type: impact
    effect: deferred
    kinds: ["core/{ConfigMap,Secret}"]
    paths: ["{data,binaryData,stringData}.**"]
    when: {test: {in-resource-set: {strategy: ApplyOnce}}}
    reason: A ClusterResourceSet with the strategy ApplyOnce holds this, so each cluster that has it keeps the old one. To deliver it, list a copy with a new name.
    source: kubernetes-sigs/cluster-api#5467; needsApply in clusterresourceset_scope.go at v1.14.0
    cases: [{at: data.cni, live: a, real: b, context: [{apiVersion: addons.cluster.x-k8s.io/v1beta2, kind: ClusterResourceSet,
             metadata: {name: a, namespace: fleet}, spec: {strategy: ApplyOnce, resources: [{kind: ConfigMap, name: example}]}}]}]

  - id: core/applied-again
    type: impact
    effect: in-place
    kinds: ["core/{ConfigMap,Secret}"]
    paths: ["{data,binaryData,stringData}.**"]
    when: {test: {in-resource-set: {strategy: Reconcile}}}
    reason: A ClusterResourceSet applies this again in each cluster that it selects.
    source: kubernetes-sigs/cluster-api#5467; needsApply in clusterresourceset_scope.go at v1.14.0
    cases: [{at: data.cni, live: a, real: b, context: [{apiVersion: addons.cluster.x-k8s.io/v1beta2, kind: ClusterResourceSet,
             metadata: {name: a, namespace: fleet}, spec: {strategy: Reconcile, resources: [{kind: ConfigMap, name: example}]}}]}]

  - id: core/class-descriptions
    type: impact
    effect: in-place
    kinds: [cluster.x-k8s.io/ClusterClass]
    paths:
      - "spec.patches[*].description"
      - "spec.variables[*].{metadata,deprecatedV1Beta1Metadata}.**"
      - "spec.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}.{naming,namingStrategy}.**"
      - "spec.{infrastructure.naming,infrastructureNamingStrategy}.**"
    reason: No patch can read this, and it changes no object that exists.
    source: *topology
    cases: [{at: spec.controlPlane.naming.template, live: a, real: b}]

  - id: core/variable-descriptions
    type: impact
    effect: in-place
    kinds: [cluster.x-k8s.io/ClusterClass]
    paths: ["spec.variables[*].schema.openAPIV3Schema.**"]
    when: {test: only-describes}
    reason: This only describes a variable.
    source: *topology
    cases: [{at: spec.variables, live: [{name: a, schema: {openAPIV3Schema: {description: a}}}],
             real: [{name: a, schema: {openAPIV3Schema: {description: b}}}]}]

  - id: core/cluster-network
    type: impact
    effect: deferred
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.{clusterNetwork,controlPlaneEndpoint}.**"]
    reason: Machines that run keep the network and the address that they were made with. A cluster may break once later ones get another.
    source: cluster-api v1.14.0, controlplane/kubeadm/pkg/filters.go
    cases: [{at: spec.clusterNetwork.serviceDomain, live: a, real: b}]

  - id: core/cluster-parts
    type: impact
    effect: rollout
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ["spec.{controlPlaneRef,infrastructureRef}.**"]
    may_roll: true
    reason: The Cluster is handed to another control plane or infrastructure, which may make all its machines anew.
    source: cluster-api v1.14.0, core/reconcilers/cluster
    cases: [{at: spec.controlPlaneRef.name, live: a, real: b}]

  - id: core/selectors
    type: impact
    effect: in-place
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet,MachineHealthCheck}"]
    paths: ["spec.selector.**", spec.template.spec.clusterName]
    reason: The selector and the labels are passed on to the machines that exist.
    source: *up-to-date
    cases: [{kind: cluster.x-k8s.io/MachineHealthCheck, at: spec.selector.matchLabels.pool, live: a, real: b}]

  - id: core/machine-settings
    type: impact
    effect: in-place
    kinds:
      cluster.x-k8s.io/MachineSet: spec.template.spec
      cluster.x-k8s.io/Machine: spec
    paths: ["{providerID,minReadySeconds,readinessGates,taints,deletion,node*Timeout}.**"]
    reason: No machine is compared with this.
    source: *up-to-date
    cases: [{at: spec.template.spec.providerID, live: a, real: b}]

  - id: core/set-and-pool-settings
    type: impact
    effect: in-place
    kinds: ["cluster.x-k8s.io/{MachinePool,MachineSet}"]
    paths: ["spec.{template.metadata,template.spec.clusterName,providerIDList,deletion,deletePolicy,machineNaming*}.**"]
    reason: This takes effect without replacing a machine.
    source: *up-to-date
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: b}]

  - id: core/pool-zones
    type: impact
    effect: rollout
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: ["spec.{failureDomains,template.spec.failureDomain}.**"]
    may_roll: true
    reason: The infrastructure provider may move the pool's machines to other zones.
    source: The Cluster API Book, MachinePools
    cases: [{at: spec.failureDomains, live: [a], real: [b]}]

  - id: core/machine-made
    type: impact
    effect: deferred
    kinds:
      cluster.x-k8s.io/MachineSet: spec.template.spec
      cluster.x-k8s.io/Machine: spec
    paths: ["{version,bootstrap,infrastructureRef,failureDomain}.**"]
    reason: A machine that runs is not made again for this. Delete it to get a new one.
    source: cluster-api v1.14.0, core/reconcilers/machineset
    cases: [{at: spec.template.spec.failureDomain, live: a, real: b}]

  - id: core/immutable-records
    type: impact
    effect: immutable
    kinds: ["ipam.cluster.x-k8s.io/{IPAddress,IPAddressClaim}", cluster.x-k8s.io/Machine, addons.cluster.x-k8s.io/ClusterResourceSetBinding]
    paths: ["spec.{address,claimRef,gateway,poolRef,prefix,clusterName}.**"]
    reason: The webhook refuses the update. Make an object with a new name.
    source: *webhooks
    cases: [{at: spec.address, live: a, real: b}]

  - id: core/extension-config
    type: impact
    effect: rollout
    kinds: [runtime.cluster.x-k8s.io/ExtensionConfig]
    paths: ["spec.{clientConfig,namespaceSelector,settings}.**"]
    may_roll: true
    reason: The extension may answer otherwise, and that may replace the machines of each class that calls it.
    source: The Cluster API Book, Runtime SDK
    cases: [{at: spec.settings.image, live: a, real: b}]

  - id: core/resource-set-binding
    type: impact
    effect: in-place
    kinds: [addons.cluster.x-k8s.io/ClusterResourceSetBinding]
    paths: ["spec.bindings.**"]
    reason: The controller writes this record again.
    source: cluster-api v1.14.0, core/reconcilers/clusterresourceset
    cases: [{at: spec.bindings, live: [{clusterResourceSetName: a}], real: [{clusterResourceSetName: b}]}]

  - id: core/test-provider
    type: impact
    effect: deferred
    kinds: ["infrastructure.cluster.x-k8s.io/{DockerCluster,DevCluster,DockerMachine,DevMachine}"]
    paths: ["spec.{backend,controlPlaneEndpoint,failureDomains,loadBalancer,bootstrapTimeout,customImage,extraMounts,preLoadImages,providerID}.**"]
    reason: A container that runs is not made again for this.
    source: cluster-api v1.14.0, test/infrastructure/docker
    cases: [{at: spec.loadBalancer.imageTag, live: a, real: b}]

  - id: core/test-provider-pool
    type: impact
    effect: rollout
    kinds: ["infrastructure.cluster.x-k8s.io/{DockerMachinePool,DevMachinePool}"]
    paths: ["spec.{template,backend}.**"]
    may_roll: true
    reason: The pool's machines are replaced if their image changes.
    source: cluster-api v1.14.0, test/infrastructure/docker
    cases: [{at: spec.template.customImage, live: a, real: b}]

  - id: core/no-room-by-default
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/MachineDeployment]
    paths: ["spec.{strategy,rollout.strategy}.rollingUpdate.{maxSurge,maxUnavailable}"]
    when:
      desired: {"spec.{strategy,rollout.strategy}.rollingUpdate.maxSurge": 0, "spec.{strategy,rollout.strategy}.rollingUpdate.maxUnavailable": null}
      unless_desired: {"spec.{strategy,rollout.strategy}.type": OnDelete}
    reason: maxUnavailable is 0 by default, and it and maxSurge cannot both be 0.
    source: *webhooks
    cases: [{at: spec.rollout.strategy.rollingUpdate, live: {maxSurge: 1}, real: {maxSurge: 0}}]

  - id: core/no-count
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/MachineDeployment: spec
      <<: *embedded
      cluster.x-k8s.io/MachineHealthCheck: spec
    paths:
      - "{strategy,rollout.strategy}.rollingUpdate.{maxSurge,maxUnavailable}"
      - strategy.remediation.maxInFlight
      - "{,healthCheck.}remediation.{maxInFlight,triggerIf.unhealthyLessThanOrEqualTo}"
      - "{,machineHealthCheck.}maxUnhealthy"
    when: {test: no-count}
    reason: It must be a number without quotes, or a whole percentage.
    source: *webhooks
    cases: [{at: spec.rollout.strategy.rollingUpdate.maxSurge, live: 1, real: one}, {at: spec.rollout.strategy.rollingUpdate.maxSurge, live: 1, real: "2"}]

  - id: core/hasty-health-check
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/MachineHealthCheck: spec
      cluster.x-k8s.io/Cluster: spec.topology.{controlPlane,workers.machineDeployments[*]}.{healthCheck,machineHealthCheck}
      cluster.x-k8s.io/ClusterClass: spec.{controlPlane,workers.machineDeployments[*]}.{healthCheck,machineHealthCheck}
    paths: [checks.nodeStartupTimeoutSeconds]
    when: {test: {unlike: {pattern: "0|[3-9][0-9]|[0-9]{3,}"}}}
    reason: A node gets at least 30 seconds to start, or 0 for no limit.
    source: *webhooks
    cases: [{at: spec.checks.nodeStartupTimeoutSeconds, live: 600, real: 10}]

  - id: core/v1beta1-hasty-health-check
    type: impact
    effect: refused
    kinds: *health
    paths: [nodeStartupTimeout]
    when: {test: {shorter-than: {seconds: "30"}}}
    reason: A node gets at least 30 seconds to start, or 0 for no limit.
    source: *webhooks
    cases: [{version: v1beta1, at: spec.nodeStartupTimeout, live: 10m, real: 0m20s}]

  - id: core/upgrade-concurrency
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/Cluster]
    paths: ['metadata.annotations["topology.cluster.x-k8s.io/upgrade-concurrency"]']
    when: {test: {unlike: {pattern: "[+]?0*[1-9][0-9]*"}}}
    reason: It must be a number from 1.
    source: *webhooks
    cases: [{at: metadata.annotations, live: {topology.cluster.x-k8s.io/upgrade-concurrency: "1"},
             real: {topology.cluster.x-k8s.io/upgrade-concurrency: "0"}}]

  - id: core/bad-machine-label
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}: spec.template
      bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate: spec.template
      controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec.machineTemplate
      controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate: spec.template{,.spec.machineTemplate}
    paths: ["metadata.{labels,annotations}.**"]
    when: {test: bad-label}
    reason: Kubernetes does not allow this key, or a label's value.
    source: *webhooks
    cases: [{at: spec.template.metadata.labels.tier, live: a, real: a b}]

  - id: core/reserved-taint
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/{MachineDeployment,MachineSet}: spec.template.spec
      cluster.x-k8s.io/Machine: spec
      cluster.x-k8s.io/Cluster: spec.topology.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}
      cluster.x-k8s.io/ClusterClass: spec.{controlPlane,workers.machineDeployments[*],workers.machinePools[*]}
      controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec.machineTemplate{,.spec}
    paths: ["taints.**"]
    when:
      test:
        field-like:
          field: key
          pattern: 'node\.(cloudprovider\.)?kubernetes\.io/.*|node\.cluster\.x-k8s\.io/(uninitialized|outdated-revision)|node-role\.kubernetes\.io/master'
          unless: node.kubernetes.io/out-of-service
    reason: Kubernetes or Cluster API keeps a taint with this key for itself.
    source: cluster-api v1.14.0, internal/util/taints
    cases: [{at: spec.template.spec.taints, real: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}]

  - id: core/control-plane-taint-on-workers
    type: impact
    effect: refused
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet}"]
    paths: ["spec.template.spec.taints.**"]
    when: {desired: {"spec.template.spec.taints[*].key": node-role.kubernetes.io/control-plane}}
    reason: A worker cannot have the control plane's taint.
    source: *webhooks
    cases: [{at: spec.template.spec.taints, real: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}]

  - id: core/pool-taints
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/MachinePool]
    paths: ["spec.template.spec.taints.**"]
    when: {desired: {"spec.template.spec.taints[*]": {}}}
    reason: A MachinePool takes no taints.
    source: *webhooks
    cases: [{at: spec.template.spec.taints, real: [{key: gpu, effect: NoSchedule}]}]

  - id: core/two-cluster-names
    type: impact
    effect: refused
    kinds: &makers ["cluster.x-k8s.io/{MachineDeployment,MachineSet,MachinePool}"]
    paths: [spec.template.spec.clusterName]
    when: {desired: {.clusterName: "${*}"}, test: {differ: {one: .clusterName, other: spec.clusterName}}}
    reason: It must be the same as spec.clusterName.
    source: *webhooks
    cases: [{at: spec.template.spec.clusterName, both: {spec: {clusterName: a}}, live: a, real: b}]

  - id: core/no-bootstrap
    type: impact
    effect: refused
    kinds: *makers
    paths: ["spec.template.spec.bootstrap.**"]
    when: {desired: {"spec.template.spec.bootstrap.{configRef,dataSecretName}": null}}
    reason: A machine needs a configRef or a dataSecretName to boot from.
    source: *webhooks
    cases: [{at: spec.template.spec.bootstrap, live: {configRef: *named}, applied: {configRef: *named}, real: {}}]

  - id: core/machine-names-repeat
    type: impact
    effect: refused
    kinds:
      cluster.x-k8s.io/{MachineDeployment,MachineSet}: spec
      controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec
      controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate: spec.template.spec
    paths: ["{machineNaming,machineNamingStrategy}.template"]
    when: {test: {unlike: {pattern: '(?s).*\{\{ \.random \}\}.*'}}}
    reason: The template must hold `{{ .random }}`, spelt just so.
    source: *webhooks
    cases: [{at: spec.machineNaming.template, real: "{{ .cluster.name }}"}]

  - id: core/bad-machine-name
    type: impact
    effect: refused
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet}"]
    paths: ["spec.{machineNaming,machineNamingStrategy}.template"]
    when: {test: {bad-machine-name: {holder: machineSet}}}
    reason: The template may read only .cluster.name, .machineSet.name and .random, and must give a valid name.
    source: *webhooks
    cases: [{at: spec.machineNaming.template, real: "{{ .region }}-{{ .random }}"}]

  - id: core/no-such-preflight-check
    type: impact
    effect: refused
    kinds: ["cluster.x-k8s.io/{MachineDeployment,MachineSet}"]
    paths: ['metadata.annotations["machineset.cluster.x-k8s.io/skip-preflight-checks"]']
    when:
      test:
        unlike:
          pattern: '(\s*(All|(Kubeadm|Kubernetes|ControlPlane)VersionSkew|ControlPlaneIsStable)\s*(,|$))*'
    reason: It may list All, KubeadmVersionSkew, KubernetesVersionSkew, ControlPlaneVersionSkew and ControlPlaneIsStable.
    source: *webhooks
    cases: [{at: metadata.annotations, live: {machineset.cluster.x-k8s.io/skip-preflight-checks: All},
             real: {machineset.cluster.x-k8s.io/skip-preflight-checks: all}}]

  - id: core/health-check-of-another-cluster
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/MachineHealthCheck]
    paths: ["spec.selector.matchLabels.**"]
    when:
      desired: {'spec.selector.matchLabels["cluster.x-k8s.io/cluster-name"]': "${*}"}
      test: {differ: {one: 'spec.selector.matchLabels["cluster.x-k8s.io/cluster-name"]', other: spec.clusterName}}
    reason: The selector names another cluster than spec.clusterName.
    source: *webhooks
    cases: [{at: spec.selector.matchLabels, both: {spec: {clusterName: a}}, live: {cluster.x-k8s.io/cluster-name: a},
             real: {cluster.x-k8s.io/cluster-name: b}}]

  - id: core/health-check-of-everything
    type: impact
    effect: refused
    kinds: [cluster.x-k8s.io/MachineHealthCheck]
    paths: ["spec.selector.**"]
    when: {desired: {"spec.selector.{matchLabels.*,matchExpressions[*]}": null}}
    reason: The selector must not be empty.
    source: *webhooks
    cases: [{at: spec.selector, live: &pool {matchLabels: {pool: a}}, applied: *pool, real: {}}]

  - id: core/negative-count
    type: impact
    effect: refused
    kinds: *makers
    paths: [spec.replicas]
    when: {test: {below: {least: "0"}}}
    reason: A count cannot be negative.
    source: apiextensions-apiserver pkg/registry/customresource/validator.go
    cases: [{at: spec.replicas, live: 1, real: -1}]

  - id: core/autoscaler-bounds-no-numbers
    type: impact
    effect: refused
    kinds: *makers
    paths: [spec.replicas, "metadata.annotations.*"]
    when:
      test:
        bounds-no-numbers:
          low: cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size
          high: cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
    reason: With no count, the autoscaler's min-size and max-size must be whole numbers.
    source: *webhooks
    cases:
      - {live: &counted {spec: {replicas: 3}}, applied: *counted, real: {spec: {}}, both: {metadata: {annotations: {
          cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: one, cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"}}}}
