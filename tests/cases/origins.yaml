table: With managedFields
defaults: {desired: {spec: {}}, live: {spec: {a: 1}}}
cases:
  - name: The last-applied annotation holds it
    applied: {spec: {a: 1}}
    owners: [&controller "manager Update {f:spec: {f:a: {}}}"]
    expect: {spec.a: drift}
  - name: Git's applier applied it
    owners: ["kubectl Apply {f:spec: {f:a: {}}}", *controller]
    expect: {spec.a: drift}
  - name: A person wrote it, outside metadata
    owners: ["kubectl-edit Update {f:spec: {f:a: {}}}"]
    expect: {spec.a: drift}
  - name: It is older than managedFields
    kind: &aws infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
    live: {spec: {partition: aws-cn}}
    owners: ["before-first-apply Update {f:spec: {f:partition: {}}}"]
    expect: {spec.partition: aws/cluster-defaults}
  - name: An applier that updates owns it
    kind: *aws
    live: {spec: {partition: aws-cn}}
    owners: ["helm Update {f:spec: {f:partition: {}}}"]
    expect: {spec.partition: drift}
  - name: A client-side applier owns the defaults that it set off, and its annotation tells them apart
    applied: {spec: {}}
    owners:
      - "kubectl-client-side-apply Update {f:spec: {f:a: {}}, f:metadata: {f:annotations: {f:kubectl.kubernetes.io/last-applied-configuration: {}}}}"
    expect: {spec.a: owner/nobody}
  - name: It lies in a controller's atomic value
    live: {spec: {a: {b: 1}}}
    owners: [*controller]
    expect: {spec.a.b: owner/controller}
  - name: A controller added it to an item of Git's list
    desired: &list {spec: {a: [{b: 1}]}}
    applied: *list
    live: {spec: {a: [{b: 1, c: 2}]}}
    owners: [*controller]
    expect: {"spec.a[0].c": owner/controller}
  - name: Not if a server-side apply may have outdated the annotation
    desired: *list
    applied: *list
    live: {spec: {a: [{b: 1, c: 2}]}}
    owners: [*controller, "kustomize-controller Apply {f:spec: {f:d: {}}}"]
    expect: {"spec.a[0].c": drift}
  - name: Nor where a pack says what the provider adds
    kind: infrastructure.cluster.x-k8s.io/v1beta1 AzureCluster
    desired: &peering {spec: {networkSpec: {vnet: {peerings: [{remoteVnetName: a}]}}}}
    applied: *peering
    live: {spec: {networkSpec: {vnet: {peerings: [{remoteVnetName: a, forwardPeeringProperties: {allowGatewayTransit: true}}]}}}}
    owners: ["manager Update {f:spec: {f:networkSpec: {f:vnet: {f:peerings: {}}}}}"]
    expect: {"spec.networkSpec.vnet.peerings[remoteVnetName=a].forwardPeeringProperties.allowGatewayTransit": drift}
  - name: Nor if a person wrote the list last
    desired: *list
    applied: *list
    live: {spec: {a: [{b: 1, c: 2}]}}
    owners: ["kubectl-edit Update {f:spec: {f:a: {}}}"]
    expect: {"spec.a[0].c": drift}
  - name: It lies in any other atomic value
    desired: {spec: {a: [{b: 1}]}}
    live: {spec: {a: [{b: 1, c: 2}]}}
    owners: [*controller]
    expect: {"spec.a[0].c": drift}
  - name: It has no owner
    owners: ["kubectl Apply {f:spec: {f:b: {}}}"]
    expect: {spec.a: owner/nobody}
  - name: Only controllers own it
    owners: [*controller, "acme-operator Update {f:spec: {f:a: {}}}"]
    expect: {spec.a: owner/controller}
  - name: A person wrote it in metadata
    live: {metadata: {labels: {a: b}}, spec: {}}
    owners: ["kubectl-label Update {f:metadata: {f:labels: {f:a: {}}}}"]
    expect: {metadata.labels.a: owner/metadata}
---
table: Without managedFields
defaults: {desired: {spec: {}}, live: {spec: {a: 1}}}
cases:
  - name: There is no last-applied annotation either
    expect: {spec.a: owner/unrecorded}
  - name: The annotation holds it
    applied: {spec: {a: 1}}
    expect: {spec.a: drift}
  - name: It lies in an atomic list that Git sets
    kind: bootstrap.cluster.x-k8s.io/v1beta2 KubeadmConfig
    desired: &user {spec: {users: [{name: a}]}}
    applied: *user
    live: {spec: {users: [{name: a, sudo: ALL}]}}
    expect: {"spec.users[0].sudo": drift}
  - name: The annotation does not hold it
    applied: {spec: {}}
    expect: {spec.a: owner/never-applied}
---
table: Against a prediction
defaults:
  kind: infrastructure.cluster.x-k8s.io/v1beta2 AWSCluster
  basis: client
  desired: {spec: {network: {subnets: [{id: a}]}}}
  live: &filled {spec: {network: {subnets: [{id: a, routeTableId: r}]}}}
  expect: {"spec.network.subnets[id=a].routeTableId": drift}
cases:
  - name: The last-applied annotation holds it
    applied: *filled
  - name: Git's applier applied it
    owners: ['kubectl Apply {f:spec: {f:network: {f:subnets: {''k:{"id":"a"}'': {f:routeTableId: {}}}}}}']
  - name: A person wrote it
    owners: ['kubectl-edit Update {f:spec: {f:network: {f:subnets: {''k:{"id":"a"}'': {f:routeTableId: {}}}}}}']
  - name: It lies in a list that only Git's applier wrote
    kind: infrastructure.cluster.x-k8s.io/v1beta1 AWSCluster
    basis: server
    owners: ["kubectl Apply {f:spec: {f:network: {f:subnets: {}}}}"]
  - name: It lies in a list that the apply replaces whole
    expect: {"spec.network.subnets[id=a].routeTableId": aws/subnet-fields}
  - name: The apply would remove it
    basis: server
