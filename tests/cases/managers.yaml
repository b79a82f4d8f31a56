# The role of a manager whose name is not known.
defaults: {desired: {spec: {}}, live: {spec: {a: 1}}}
cases:
  - name: One that writes the status is a controller
    owners: [&git "kubectl Apply {f:spec: {}}", &acme "acme Update {f:spec: {f:a: {}}}", "acme Update /status {f:status: {f:b: {}}}"]
    expect: &controller {spec.a: owner/controller}
  - name: So is one that keeps a finalizer
    owners: [*git, &keeper "acme Update {f:spec: {f:a: {}}, f:metadata: {f:finalizers: {.: {}}}}"]
    expect: *controller
  - name: With no applier, one with a finalizer may have created the object
    owners: [*keeper]
    expect: &drift {spec.a: drift}
  - name: One that does neither is a person
    owners: [*git, *acme]
    expect: *drift
  - name: kubectl stays a person whatever it writes
    owners: [*git, "kubectl-edit Update {f:spec: {f:a: {}}, f:metadata: {f:finalizers: {.: {}}}}", "kubectl-edit Update /status {f:status: {f:b: {}}}"]
    expect: *drift
  - name: A known controller is never the applier
    owners: ["Terraform Apply {f:spec: {}}", "capi-topology Apply {f:spec: {f:a: {}}}"]
    expect: *controller
  - name: An unknown applier may give a finalizer
    owners: ["Terraform Apply {f:spec: {f:a: {}}, f:metadata: {f:finalizers: {.: {}}}}"]
    expect: *drift
---
# A count under an autoscaler, whose bounds are 2 to 8.
defaults:
  kind: cluster.x-k8s.io/v1beta2 MachineDeployment
  live: {metadata: &bounds {annotations: {&low cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2",
                                          &high cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"}}, spec: {replicas: 3}}
cases:
  - {name: Git's count at the lower bound, desired: {metadata: *bounds, spec: {replicas: 2}}, expect: &scaled {spec.replicas: core/autoscaled-replicas}}
  - {name: Git's count at the upper bound, desired: {metadata: *bounds, spec: {replicas: 8}}, expect: *scaled}
  - {name: Git's count below the bounds, desired: {metadata: *bounds, spec: {replicas: 1}}, expect: {spec.replicas: drift}}
  - name: Git's count above the bounds that Git now gives
    desired: {metadata: {annotations: {*low : "2", *high : "4"}}, spec: {replicas: 6}}
    expect: {spec.replicas: drift, 'metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]': drift}
