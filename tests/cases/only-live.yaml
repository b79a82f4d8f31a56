table: A field that only the cluster has
cases:
  - name: Another actor owns it
    kind: cluster.x-k8s.io/v1beta2 MachinePool
    desired: {metadata: &outside {annotations: {cluster.x-k8s.io/replicas-managed-by: x}}, spec: {}}
    live: {metadata: *outside, spec: {replicas: 5}}
    owners: ["kubectl Update /scale {f:spec: {f:replicas: {}}}"]
    expect: {spec.replicas: core/externally-managed-replicas}
  - name: A value that means the same as none
    kind: v1 Pod
    desired: {spec: {}}
    applied: &zero {spec: {hostNetwork: false}}
    live: *zero
    expect: {spec.hostNetwork: kubernetes/zero-values}
  - name: An empty string where Git has null in a map
    kind: v1 ConfigMap
    desired: {data: {a: null}}
    live: {data: {a: ""}}
    expect: {data.a: schema/null}
  - name: A mark that its tool always adds
    desired: {}
    applied: &marked {metadata: {labels: {kustomize.toolkit.fluxcd.io/name: a}}}
    live: *marked
    expect: {'metadata.labels["kustomize.toolkit.fluxcd.io/name"]': common/flux-labels}
  - name: A mapping with fields
    desired: {}
    applied: {spec: {a: 1}}
    live: {spec: {a: 1, b: 2}}
    expect: {spec.a: drift, spec.b: owner/never-applied}
  - name: A list whose items are known one by one
    kind: v1 Pod
    desired: {spec: {}}
    live: {spec: {volumes: [{name: a}, {name: b}]}}
    owners:
      - 'kubectl Apply {f:spec: {f:volumes: {''k:{"name":"a"}'': {.: {}}}}}'
      - 'manager Update {f:spec: {f:volumes: {''k:{"name":"b"}'': {.: {}}}}}'
    expect: {"spec.volumes[name=a]": drift, "spec.volumes[name=b]": owner/controller}
  - name: Any other value
    desired: {spec: {}}
    live: {spec: {a: [1, 2]}}
    expect: {spec.a: owner/unrecorded}
---
table: A value that is claimed
cases:
  - name: A known fill over the blank that Git last gave
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    desired: {spec: {network: {vpc: {}}}}
    applied: {spec: {network: {vpc: {id: ""}}}}
    live: {spec: {network: {vpc: {id: vpc-1}}}}
    expect: {spec.network.vpc.id: aws/vpc-fields}
  - name: The default that a sync puts back
    context:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: acme.example
          names: {kind: Thing}
          versions: [{name: v1, schema: {openAPIV3Schema: {properties: {ports: {items: {properties: {protocol: {default: TCP}}}}}}}}]
    desired: {ports: [{port: 1}]}
    applied: &stated {ports: [{port: 1, protocol: TCP}]}
    live: *stated
    expect: {"ports[0].protocol": schema/default}
  - name: Anything else
    desired: {spec: {}}
    applied: {spec: {a: 1}}
    live: {spec: {a: 1}}
    expect: {spec.a: drift}
---
table: A value that is not claimed
cases:
  - name: A known fill
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    desired: {spec: {}}
    live: {spec: {partition: aws}}
    expect: {spec.partition: aws/cluster-defaults}
  - name: The schema's default
    context:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: acme.example
          names: {kind: Thing}
          versions: [{name: v1, schema: {openAPIV3Schema: {properties: {size: {default: 1}}}}}]
    desired: {}
    live: {size: 1}
    expect: {size: schema/default}
  - name: Its origin is not doubtful
    desired: {spec: {}}
    live: {spec: {a: 1}}
    owners: ["manager Update {f:spec: {f:a: {}}}"]
    expect: {spec.a: owner/controller}
  - name: Anything else
    desired: {spec: {}}
    live: {spec: {a: 1}}
    owners: ["helm Update {f:spec: {f:a: {}}}"]
    expect: {spec.a: drift}
