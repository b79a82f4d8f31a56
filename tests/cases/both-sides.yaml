table: A value that both sides have
cases:
  - name: Another actor owns it
    kind: cluster.x-k8s.io/v1beta2 MachinePool
    desired: {metadata: &outside {annotations: {cluster.x-k8s.io/replicas-managed-by: x}}, spec: {replicas: 1}}
    live: {metadata: *outside, spec: {replicas: 5}}
    expect: {spec.replicas: core/externally-managed-replicas}
  - name: One side is a secret's placeholder
    kind: v1 Secret
    desired: {data: {a: eA==}}
    live: {data: {a: "**WITHHELD**"}}
    expect: {data.a: secret/withheld}
  - name: A placeholder stands only for the part of a text that it replaces
    desired: {spec: {a: join new TOKEN, b: join TOKEN}}
    live: {spec: {a: join old **WITHHELD**, b: join **WITHHELD**}}
    expect: {spec.a: drift, spec.b: secret/withheld}
  - name: Two spellings of one value
    kind: v1 ResourceQuota
    desired: {spec: {hard: {memory: 1024Mi, cpu: 1000m}}}
    live: {spec: {hard: {memory: 1Gi, cpu: "2"}}}
    expect: {spec.hard.memory: schema/quantity, spec.hard.cpu: drift}
  - name: A known fill over Git's blank
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    desired: {spec: {network: {vpc: {id: ""}}}}
    live: {spec: {network: {vpc: {id: vpc-1}}}}
    expect: {spec.network.vpc.id: aws/vpc-fields}
  - name: What a person wrote over a blank is no fill
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    desired: {spec: {network: {vpc: {id: ""}}}}
    live: {spec: {network: {vpc: {id: vpc-1}}}}
    owners: ["kubectl-edit Update {f:spec: {f:network: {f:vpc: {f:id: {}}}}}"]
    expect: {spec.network.vpc.id: drift}
  - &added-zero
    name: A known fill over a zero that only the prediction has
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    basis: client
    desired: {spec: {network: {subnets: [{id: a, isPublic: false}]}}}
    applied: {spec: {network: {subnets: [{id: a}]}}}
    live: &public {spec: {network: {subnets: [{id: a, isPublic: true}]}}}
    expect: {"spec.network.subnets[id=a].isPublic": aws/subnet-fields}
  - {<<: *added-zero, name: A zero in place of Git's own value is real, applied: *public, expect: &real {"spec.network.subnets[id=a].isPublic": drift}}
  - {<<: *added-zero, name: A zero in a manifest is Git's own, basis: manifest, expect: *real}
  - name: Anything else
    desired: {spec: {a: 1, b: [1], c: {d: 1}}}
    live: {spec: {a: 2, b: one, c: [1]}}
    expect: {spec.a: drift, spec.b: drift, spec.c: drift}
---
table: The same items in another order
cases:
  - name: Another actor owns it
    kind: rbac.authorization.k8s.io/v1 ClusterRole
    context:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: rbac.authorization.k8s.io
          names: {kind: ClusterRole}
          versions: [{name: v1, schema: {openAPIV3Schema: {properties: {rules: {x-kubernetes-list-type: set}}}}}]
    desired: {aggregationRule: {}, rules: [{verbs: [get]}, {verbs: [list]}]}
    live: {aggregationRule: {}, rules: [{verbs: [list]}, {verbs: [get]}]}
    expect: {rules: kubernetes/aggregated-rules}
  - name: A rule says that order counts
    kind: v1 Pod
    desired: {spec: {initContainers: [{name: a}, {name: b}]}}
    live: {spec: {initContainers: [{name: b}, {name: a}]}}
    expect: {spec.initContainers: drift}
  - name: A rule says that it does not
    kind: controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane
    desired: {spec: {addons: [{name: a}, {name: b}]}}
    live: {spec: {addons: [{name: b}, {name: a}]}}
    expect: {spec.addons: aws/named-lists}
  - name: The schema makes the list a map or a set
    kind: v1 Pod
    desired: {spec: {volumes: [{name: a}, {name: b}]}}
    live: {spec: {volumes: [{name: b}, {name: a}]}}
    expect: {spec.volumes: schema/list-order}
