# Where a named test stops holding: each excuse beside the nearest case that it must not cover.
cases:
  - name: A reference's own namespace is known by the field's name or by its shape
    desired: {spec: {ref: {name: a}, peer: {apiVersion: v1, kind: A, name: a}, owner: {kind: A, name: a}, hostRef: {kind: A}}}
    applied: &placed
      spec:
        ref: {name: a, namespace: fleet}
        peer: {apiVersion: v1, kind: A, name: a, namespace: fleet}
        owner: {kind: A, name: a, namespace: fleet}
        hostRef: {kind: A, namespace: fleet}
    live: *placed
    expect: {spec.ref.namespace: schema/own-namespace, spec.peer.namespace: schema/own-namespace, spec.owner.namespace: drift, spec.hostRef.namespace: drift}
  - name: No other field of a reference is excused for holding the namespace's name
    desired: {spec: {ref: {name: a}}}
    applied: &zoned {spec: {ref: {name: a, zone: fleet}}}
    live: *zoned
    expect: {spec.ref.zone: drift}
  - name: An autoscaler goes down to one by default
    kind: &deployment apps/v1 Deployment
    desired: {spec: {replicas: 2}}
    live: {spec: {replicas: 1}}
    context:
      - &scaler {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a, namespace: fleet},
                 spec: {maxReplicas: 8, scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: shop}}}
    expect: {spec.replicas: kubernetes/autoscaled-replicas}
  - name: A count below its minimum is drift
    kind: *deployment
    desired: {spec: {replicas: 3}}
    live: {spec: {replicas: 2}}
    context: [{<<: *scaler, spec: {minReplicas: 3, maxReplicas: 8, scaleTargetRef: *target}}]
    expect: {spec.replicas: drift}
  - name: An autoscaler with no maximum excuses nothing
    kind: *deployment
    desired: {spec: {replicas: 3}}
    live: {spec: {replicas: 2}}
    context: [{<<: *scaler, spec: {scaleTargetRef: *target}}]
    expect: {spec.replicas: drift}
  - name: Bounds that Git has dropped excuse no count
    kind: &workers cluster.x-k8s.io/v1beta2 MachineDeployment
    desired: {metadata: {annotations: {a: b}}, spec: {replicas: 3}}
    applied: &bounded
      metadata:
        annotations: {a: b, cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"}
      spec: {replicas: 5}
    live: *bounded
    expect:
      spec.replicas: drift
      'metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"]': drift
      'metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]': drift
  - name: An override that Git dropped is drift, even at the class's default, but a default inside one is not
    kind: cluster.x-k8s.io/v1beta2 Cluster
    desired: {spec: {topology: {classRef: {name: c}, controlPlane: {variables: {overrides: [{name: disk, value: {}}]}}}}}
    applied: &overridden
      spec: {topology: {classRef: {name: c}, controlPlane: {variables: {overrides: [{name: disk, value: {size: 20}}, {name: zone, value: a}]}}}}
    live: *overridden
    context:
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: ClusterClass
        metadata: {name: c, namespace: fleet}
        spec:
          variables:
            - {name: zone, schema: {openAPIV3Schema: {type: string, default: a}}}
            - {name: disk, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 20}}}}}
    expect:
      spec.topology.controlPlane.variables.overrides[name=disk].value.size: core/variable-defaults
      spec.topology.controlPlane.variables.overrides[name=zone]: drift
  - name: Variables that do not refer to each other may change places
    kind: &pod v1 Pod
    desired: {spec: {containers: [{name: a, env: [{name: a, value: b}, {name: c, value: d}]}]}}
    live: {spec: {containers: [{name: a, env: [{name: c, value: d}, {name: a, value: b}]}]}}
    expect: {"spec.containers[name=a].env": schema/list-order}
  - name: A gate list is known only after its flag
    kind: *deployment
    desired: {spec: {template: {spec: {containers: [{name: a, args: ["A=true,B=true", --feature-gates]}]}}}}
    live: {spec: {template: {spec: {containers: [{name: a, args: ["B=true,A=true", --feature-gates]}]}}}}
    expect: {"spec.template.spec.containers[name=a].args[0]": drift}
  - name: A dropped pull policy is drift unless the image implies it
    kind: *deployment
    desired:
      spec: {template: {spec: {containers: [{name: a, image: "host:5000/a"}, {name: b, image: "b@sha256:1"}, {name: c, image: "c:1"}, {name: d, image: "d:latest"}]}}}
    applied: &pulled
      spec:
        template:
          spec:
            containers:
              - {name: a, image: "host:5000/a", imagePullPolicy: IfNotPresent}
              - {name: b, image: "b@sha256:1", imagePullPolicy: Always}
              - {name: c, image: "c:1", imagePullPolicy: Always}
              - {name: d, image: "d:latest", imagePullPolicy: IfNotPresent}
    live: *pulled
    expect:
      spec.template.spec.containers[name=a].imagePullPolicy: drift
      spec.template.spec.containers[name=b].imagePullPolicy: drift
      spec.template.spec.containers[name=c].imagePullPolicy: drift
      spec.template.spec.containers[name=d].imagePullPolicy: drift
