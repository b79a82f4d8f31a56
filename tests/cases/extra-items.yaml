table: A list item that only the cluster has
cases:
  - name: Another actor owns it
    kind: rbac.authorization.k8s.io/v1 ClusterRole
    desired: {aggregationRule: {}, rules: []}
    live: {aggregationRule: {}, rules: [{verbs: [get]}]}
    expect: {"rules[0]": kubernetes/aggregated-rules}
  - name: A mark that its tool always adds
    kind: cluster.x-k8s.io/v1beta2 Cluster
    context:
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: ClusterClass
        metadata: {name: c, namespace: fleet}
        spec: {variables: [{name: v, schema: {openAPIV3Schema: {items: {default: 1}}}}]}
    desired: {spec: {topology: {classRef: {name: c}, variables: [{name: v, value: []}]}}}
    live: {spec: {topology: {classRef: {name: c}, variables: [{name: v, value: [1]}]}}}
    expect: {"spec.topology.variables[name=v].value[0]": core/variable-defaults}
  - name: A provider's stock item
    kind: &eks controlplane.cluster.x-k8s.io/v1beta2 AWSManagedControlPlane
    desired: &one {spec: {secondaryCidrBlock: 100.64.0.0/16, network: {subnets: [{id: a}]}}}
    live:
      spec:
        secondaryCidrBlock: 100.64.0.0/16
        network:
          subnets: [{id: a}, &pods {id: b, cidrBlock: 100.64.0.0/17, tags: {sigs.k8s.io/cluster-api-provider-aws/association: secondary}}]
    expect: {"spec.network.subnets[id=b]": aws/secondary-subnets}
  - name: A stock item that Git used to list is no longer the provider's
    kind: *eks
    desired: *one
    applied: &both {spec: {secondaryCidrBlock: 100.64.0.0/16, network: {subnets: [{id: a}, *pods]}}}
    live: *both
    expect: {"spec.network.subnets[id=b]": drift}
  - name: A known fill
    kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    desired: {spec: {network: {subnets: []}}}
    live: {spec: {network: {subnets: [{id: a}]}}}
    expect: {"spec.network.subnets[id=a]": aws/default-subnets}
  - name: None of its list's stock items
    kind: *eks
    desired: {spec: {network: {subnets: [{id: a}]}}}
    live: {spec: {network: {subnets: [{id: a}, {id: b}]}}}
    owners: ['manager Update {f:spec: {f:network: {f:subnets: {''k:{"id":"b"}'': {.: {}}}}}}']
    expect: {"spec.network.subnets[id=b]": drift}
  - name: Unclaimed, in metadata or a list that Git does not set
    desired: {metadata: {finalizers: [mine]}}
    applied: {metadata: {finalizers: [mine, dropped]}}
    live: {metadata: {finalizers: [mine, dropped, theirs]}}
    expect: {"metadata.finalizers[=dropped]": drift, "metadata.finalizers[=theirs]": owner/never-applied}
  - name: An owner reference beside Git's own is drift only if Git gave it
    desired: {metadata: {ownerReferences: [{uid: a}]}}
    live: {metadata: {ownerReferences: [{uid: a}, {uid: b}, {uid: c}]}}
    owners:
      - 'kubectl Apply {f:metadata: {f:ownerReferences: {''k:{"uid":"a"}'': {}, ''k:{"uid":"c"}'': {}}}}'
      - 'kubectl-edit Update {f:metadata: {f:ownerReferences: {''k:{"uid":"b"}'': {}}}}'
    expect: {"metadata.ownerReferences[uid=b]": owner/metadata, "metadata.ownerReferences[uid=c]": drift}
  - name: No person's, by managedFields
    kind: v1 Pod
    desired: {spec: {volumes: [{name: a}]}}
    live: {spec: {volumes: [{name: a}, {name: b}, {name: c}, {name: d}]}}
    owners:
      - 'manager Update {f:spec: {f:volumes: {''k:{"name":"b"}'': {.: {}}}}}'
      - 'kubectl-edit Update {f:spec: {f:volumes: {''k:{"name":"c"}'': {.: {}}}}}'
    expect: {"spec.volumes[name=b]": owner/controller, "spec.volumes[name=c]": drift, "spec.volumes[name=d]": owner/nobody}
  - name: Anything else
    desired: {spec: {a: [1]}}
    applied: {spec: {a: [1]}}
    live: {spec: {a: [1, 2]}}
    expect: {"spec.a[1]": drift}
