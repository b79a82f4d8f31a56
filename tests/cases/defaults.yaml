# A value that Git drops, or sets to null, against the default that a sync would leave.
defaults: {kind: apps/v1 Deployment}
cases:
  - name: Git drops the default, and another field's default
    desired: {spec: {}}
    applied: &stated {spec: {revisionHistoryLimit: 10, progressDeadlineSeconds: 10}}
    live: *stated
    expect: {spec.revisionHistoryLimit: kubernetes/workload-defaults, spec.progressDeadlineSeconds: drift}
  - name: An applier that updates is excused only the field's own default
    desired: {spec: {}}
    live: *stated
    owners: ["helm Update {f:spec: {f:revisionHistoryLimit: {}, f:progressDeadlineSeconds: {}}}"]
    expect: {spec.revisionHistoryLimit: kubernetes/workload-defaults, spec.progressDeadlineSeconds: drift}
  - name: A default that a person wrote is reported
    desired: {spec: {}}
    live: {spec: {replicas: 1}}
    owners: ["kubectl-edit Update {f:spec: {f:replicas: {}}}"]
    expect: {spec.replicas: drift}
  - name: A prediction that lacks a default shows that it does not return
    basis: server
    desired: {spec: {}}
    live: {spec: {replicas: 1}}
    expect: {spec.replicas: drift}
  - name: A schema's default returns into a mapping that Git keeps
    kind: &template infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate
    desired: {spec: {template: {spec: {instanceMetadataOptions: {}}}}}
    applied: &options {spec: {template: {spec: {instanceMetadataOptions: {httpEndpoint: enabled}}}}}
    live: *options
    expect: {spec.template.spec.instanceMetadataOptions.httpEndpoint: schema/default}
  - name: It does not return into a mapping that Git drops
    kind: *template
    desired: {spec: {template: {spec: {}}}}
    applied: *options
    live: *options
    expect: {spec.template.spec.instanceMetadataOptions.httpEndpoint: drift}
  - name: Flux owns the defaults that its normalizing adds
    kind: v1 Service
    desired: {spec: {ports: [{port: 80}, {port: 81}]}}
    live: {spec: {ports: [{port: 80, protocol: TCP, targetPort: 80}, {port: 81, protocol: TCP, targetPort: 80}]}}
    owners:
      - >-
        kustomize-controller Apply {f:spec: {f:ports: {'k:{"port":80,"protocol":"TCP"}': &port {f:protocol: {}, f:targetPort: {}},
        'k:{"port":81,"protocol":"TCP"}': *port}}}
    expect:
      spec.ports[port=80,protocol=TCP].protocol: kubernetes/service-defaults
      spec.ports[port=80,protocol=TCP].targetPort: kubernetes/target-port
      spec.ports[port=81,protocol=TCP].protocol: kubernetes/service-defaults
      spec.ports[port=81,protocol=TCP].targetPort: drift
  - name: A null removes a zero that means something, even with no history
    kind: v1 Pod
    desired: {spec: {automountServiceAccountToken: null, hostNetwork: null, dnsPolicy: null, securityContext: null}}
    live: {spec: {automountServiceAccountToken: false, hostNetwork: false, dnsPolicy: ClusterFirst, securityContext: {runAsUser: 0}}}
    expect:
      spec.automountServiceAccountToken: drift
      spec.hostNetwork: kubernetes/zero-values
      spec.dnsPolicy: kubernetes/pod-defaults
      spec.securityContext.runAsUser: drift
  - name: Null annotations remove nothing that Git did not give
    desired: {metadata: {annotations: null}}
    live: {metadata: {annotations: {a: b}}}
    expect: {metadata.annotations.a: owner/unrecorded}
  - name: A zero in a pointer is no blank
    kind: v1 Pod
    desired: {spec: {terminationGracePeriodSeconds: 0}}
    live: {spec: {terminationGracePeriodSeconds: 30}}
    expect: {spec.terminationGracePeriodSeconds: drift}
---
# What holds for any custom resource.
cases:
  - name: A duration in exactly Go's spelling, outside free-form maps and lists
    desired: {spec: {a: 5m, b: 5m0s, c: 5m, extraArgs: {t: 5m}, args: [5m], env: [{value: 5m}]}}
    live: {spec: {a: 5m0s, b: 5m, c: 300s, extraArgs: {t: 5m0s}, args: [5m0s], env: [{value: 5m0s}]}}
    expect: {spec.a: schema/duration, spec.b: drift, spec.c: drift, spec.extraArgs.t: drift, "spec.args[0]": drift, "spec.env[0].value": drift}
  - name: A CRD tells a map from a struct
    context:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: acme.example
          names: {kind: Thing}
          versions:
            - name: v1
              schema:
                openAPIV3Schema:
                  properties:
                    map: {additionalProperties: {type: string}}
                    free: {x-kubernetes-preserve-unknown-fields: true}
                    values: {properties: {t: {type: string}}}
                    rules: {type: array, items: {type: object}}
    desired: {map: {t: 5m}, free: {t: 5m}, values: {t: 5m}, rules: [{}]}
    applied: {rules: [{}]}
    live: {map: {t: 5m0s}, free: {t: 5m0s}, values: {t: 5m0s}, rules: [{exclude: a}]}
    expect: {map.t: drift, free.t: drift, values.t: schema/duration, "rules[0].exclude": drift}
  - name: A built-in kind has no durations
    kind: v1 Pod
    desired: {spec: {hostname: 5m}}
    live: {spec: {hostname: 5m0s}}
    expect: {spec.hostname: drift}
  - name: A reference's own namespace, and no other
    desired: {spec: {aRef: {name: a}, bRef: {name: b}, match: {name: c}}}
    applied: &namespaced {spec: {aRef: {name: a, namespace: fleet}, bRef: {name: b, namespace: other}, match: {name: c, namespace: fleet}}}
    live: *namespaced
    expect: {spec.aRef.namespace: schema/own-namespace, spec.bRef.namespace: drift, spec.match.namespace: drift}
  - name: A field that v1beta2 lacks is compared on a cluster that stores v1beta1
    kind: cluster.x-k8s.io/v1beta1 MachineDeployment
    desired: {spec: {revisionHistoryLimit: 2}}
    live: {spec: {}}
    expect: {spec.revisionHistoryLimit: drift}
  - name: The CRD can show that the cluster stores v1beta2
    kind: cluster.x-k8s.io/v1beta1 MachineDeployment
    context:
      - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
         spec: {group: cluster.x-k8s.io, names: {kind: MachineDeployment}, versions: [{name: v1beta1}, {name: v1beta2, storage: true}]}}
    desired: {spec: {revisionHistoryLimit: 2}}
    live: {spec: {}}
    expect: {spec.revisionHistoryLimit: core/v1beta2-revision-history}
  - name: A map's entry has no default, so an empty label or annotation that Git drops is drift
    desired: {metadata: {labels: {a: b}, annotations: {a: b}}}
    applied: &marked {metadata: {labels: {a: b, canary: ""}, annotations: {a: b, hold: ""}}}
    live: *marked
    expect: {metadata.labels.canary: drift, metadata.annotations.hold: drift}
  - name: So is an empty entry of any other map
    kind: v1 ConfigMap
    desired: {data: {a: b}}
    applied: &emptied {data: {a: b, c: ""}}
    live: *emptied
    expect: {data.c: drift}
