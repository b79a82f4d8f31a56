table: A value that only Git has
defaults: {kind: v1 Pod}
cases:
  - name: Another actor owns it
    kind: rbac.authorization.k8s.io/v1 ClusterRole
    desired: {aggregationRule: {}, rules: [{verbs: [get]}]}
    live: {aggregationRule: {}}
    expect: {rules: kubernetes/aggregated-rules}
  - name: A value that is not stored
    desired: {spec: {hostNetwork: false}}
    live: {spec: {}}
    expect: {spec.hostNetwork: kubernetes/zero-values}
  - name: A mapping with fields
    desired: {metadata: {labels: {a: b, c: d}}}
    live: {}
    expect: {metadata.labels.a: drift, metadata.labels.c: drift}
  - name: An optional struct of zeros still switches something on
    desired: {spec: {volumes: [{name: a, emptyDir: {medium: ""}}]}}
    live: {spec: {volumes: [{name: a}]}}
    expect: {"spec.volumes[name=a].emptyDir": drift}
  - name: A mapping of nulls that is not stored
    desired: {metadata: {labels: {a: null}}}
    live: {}
    expect: {metadata.labels: common/empty-metadata}
  - name: Anything else
    desired: {spec: {automountServiceAccountToken: false, volumes: [{name: a}, {name: b}]}}
    live: {spec: {volumes: [{name: a}]}}
    expect: {spec.automountServiceAccountToken: drift, "spec.volumes[name=b]": drift}
