format: 1
about: The built-in Kubernetes kinds.
define:
  pods: &pods
    "apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}": spec.template.spec
    batch/Job: spec.template.spec
    batch/CronJob: spec.jobTemplate.spec.template.spec
    core/Pod: spec
    core/ReplicationController: spec.template.spec
    core/PodTemplate: template.spec
  claims: &claims
    "core/{PersistentVolumeClaim,PersistentVolume}": ""
    apps/StatefulSet: "spec.{volumeClaimTemplates[*],template.spec.volumes[*].ephemeral.volumeClaimTemplate}"
    "{apps/Deployment,apps/DaemonSet,apps/ReplicaSet,batch/Job}": spec.template.spec.volumes[*].ephemeral.volumeClaimTemplate
    batch/CronJob: spec.jobTemplate.spec.template.spec.volumes[*].ephemeral.volumeClaimTemplate
    core/Pod: spec.volumes[*].ephemeral.volumeClaimTemplate
  webhooks: &webhooks
    "admissionregistration.k8s.io/{MutatingWebhookConfiguration,ValidatingWebhookConfiguration}": webhooks[*]
  defaults: &defaults kubernetes/kubernetes pkg/apis/*/v1/defaults.go
  gates: &gates kubernetes/component-base featuregate/feature_gate.go
rules:
  - id: kubernetes/zero-values
    type: omitted
    kinds:
      - apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}
      - batch/{Job,CronJob}
      - core/{Pod,Service,ConfigMap,Secret,ServiceAccount,Namespace,PersistentVolume,PersistentVolumeClaim,ResourceQuota,LimitRange,Endpoints}
      - rbac.authorization.k8s.io/{Role,ClusterRole,RoleBinding,ClusterRoleBinding}
      - admissionregistration.k8s.io/{MutatingWebhookConfiguration,ValidatingWebhookConfiguration,ValidatingAdmissionPolicy,ValidatingAdmissionPolicyBinding}
      - apiextensions.k8s.io/CustomResourceDefinition
      - apiregistration.k8s.io/APIService
      - autoscaling/HorizontalPodAutoscaler
      - networking.k8s.io/{Ingress,IngressClass,NetworkPolicy}
      - policy/PodDisruptionBudget
      - scheduling.k8s.io/PriorityClass
      - storage.k8s.io/{StorageClass,CSIDriver,CSINode,CSIStorageCapacity,VolumeAttachment,VolumeAttributesClass}
      - core/{ReplicationController,PodTemplate,Node}
      - discovery.k8s.io/EndpointSlice
      - flowcontrol.apiserver.k8s.io/{FlowSchema,PriorityLevelConfiguration}
      - resource.k8s.io/{DeviceClass,ResourceClaim,ResourceClaimTemplate,ResourceSlice}
      - "{node.k8s.io/RuntimeClass,coordination.k8s.io/Lease,networking.k8s.io/ServiceCIDR}"
    paths: ["**"]
    reason: In a field that is no pointer, a zero means unset, and the API server does not store it.
    source: the Go types of kubernetes/api
    cases: [{at: spec.template.spec, live: {}, noise: {hostNetwork: false}, real: {automountServiceAccountToken: false}}]
  - id: kubernetes/empty-selector
    type: significant
    kinds:
      - networking.k8s.io/NetworkPolicy
      - policy/PodDisruptionBudget
    paths: ["spec.{podSelector,selector}"]
    when: {live: {"spec.*elector.match*": "${*}"}}
    reason: An empty selector selects everything, so any term in the cluster narrows it.
    source: Kubernetes documentation, Labels and Selectors
    cases: [{at: spec.podSelector, live: {matchLabels: {app: a}}, real: {}}]
  - id: kubernetes/pod-defaults
    type: filled
    kinds: *pods
    defaults:
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      terminationGracePeriodSeconds: 30
      securityContext: {}
      "{containers,initContainers}[*].terminationMessagePath": /dev/termination-log
      "{containers,initContainers}[*].terminationMessagePolicy": File
      "{containers,initContainers}[*].ports[*].protocol": TCP
    reason: The API server fills in these pod defaults.
    source: *defaults
    cases: [{at: spec.template.spec.dnsPolicy, live: ClusterFirst, noise: "", real: Default}]
  - id: kubernetes/pull-policy
    type: filled
    kinds: *pods
    defaults: {"{containers[*].imagePullPolicy,initContainers[*].imagePullPolicy,volumes[*].image.pullPolicy}": "${*}"}
    when: {test: pull-policy-of-image}
    reason: The API server derives a pull policy from the image's tag.
    source: *defaults
    cases:
      - {at: "spec.template.spec.containers[*]", managed_by: helm, live: {image: "r:5000/a", imagePullPolicy: Always},
         noise: {image: "r:5000/a"}, real_live: {image: "a:1", imagePullPolicy: Always}, real: {image: "a:1"}}
  - id: kubernetes/host-ports
    type: filled
    kinds: {core/Pod: spec}
    defaults:
      "{containers,initContainers}[*].ports[*].hostPort": ${.containerPort}
    when: {live: {spec.hostNetwork: true}}
    reason: A pod on the host's network uses each container port as its host port.
    source: *defaults
    cases: [{at: "spec.containers[*].ports[*]", both: {spec: {hostNetwork: true}}, managed_by: helm, live: {containerPort: 1, hostPort: 1},
             noise: {containerPort: 1}, real_live: {containerPort: 1, hostPort: 2}, real: {containerPort: 1}}]
  - id: kubernetes/service-links
    type: filled
    kinds: [core/Pod]
    defaults: {spec.enableServiceLinks: true}
    reason: A pod gets variables for its namespace's Services by default.
    source: *defaults
    cases: [{at: spec.enableServiceLinks, managed_by: helm, live: true, noise: null, real_live: false, real: null}]
  - id: kubernetes/requests-from-limits
    type: filled
    kinds: [core/Pod]
    defaults: {"spec.{containers,initContainers}[*].resources.requests.*": "${*}"}
    when: {test: {copied-from: {path: ..limits}}}
    reason: A pod requests its limit of each resource for which it states no request.
    source: *defaults
    cases: [{at: "spec.containers[*].resources", managed_by: helm, live: {limits: {cpu: "1"}, requests: {cpu: "1"}}, noise: {limits: {cpu: "1"}},
             real_live: {limits: {cpu: "1"}, requests: {cpu: 1m}}, real: {limits: {cpu: "1"}}}]
  - id: kubernetes/node-tolerations
    type: added
    kinds: [core/Pod]
    paths: ["spec.tolerations[*]"]
    items:
      - &not-ready {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - {<<: *not-ready, key: node.kubernetes.io/unreachable}
    reason: The API server lets each pod stay five minutes on a node that is not ready.
    source: kubernetes/kubernetes plugin/pkg/admission/defaulttolerationseconds
    cases: [{at: spec.tolerations, live: [{key: a}, *not-ready], noise: [{key: a}], real_live: [{key: a}, {key: b}], real: [{key: a}]}]
  - id: kubernetes/empty-volume
    type: filled
    kinds: *pods
    defaults: {"volumes[*].emptyDir": {}}
    when: {test: only-named}
    reason: A volume with no source is an empty directory.
    source: *defaults
    cases: [{at: "spec.template.spec.volumes[*]", managed_by: helm, live: {name: a, emptyDir: {}}, noise: {name: a},
             real_live: {name: a, emptyDir: {medium: Memory}}, real: {name: a}}]
  - id: kubernetes/rounded-resources
    type: equivalent
    comparator: rounded-quantity
    kinds:
      "apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}": &resources "spec.template.spec.{{containers[*].,initContainers[*].,}resources.{requests,limits},overhead}"
      "{batch/Job,core/ReplicationController}": *resources
      batch/CronJob: "spec.jobTemplate.spec.template.spec.{{containers[*].,initContainers[*].,}resources.{requests,limits},overhead}"
      core/PodTemplate: "template.spec.{{containers[*].,initContainers[*].,}resources.{requests,limits},overhead}"
      core/Pod: "spec.{{containers[*].,initContainers[*].,}resources.{requests,limits},overhead}"
      apps/StatefulSet: "spec.volumeClaimTemplates[*].spec.resources.{requests,limits}"
      core/PersistentVolumeClaim: "spec.resources.{requests,limits}"
      core/PersistentVolume: spec.capacity
      core/ResourceQuota: spec.hard
      core/LimitRange: "spec.limits[*].{max,min,default,defaultRequest,maxLimitRequestRatio}"
    paths: ["*"]
    reason: The API server rounds an amount of a resource up to a thousandth.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].resources.requests.cpu", live: 1m, noise: 0.0005, real: 0.0015}]
  - id: kubernetes/probe-counts
    type: filled
    kinds: *pods
    defaults: {"{containers,initContainers}[*].{liveness,readiness,startup}Probe.{timeoutSeconds,successThreshold}": 1}
    reason: A probe's timeout and success threshold default to 1.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.timeoutSeconds", live: 1, noise: 0, real: 5}]
  - id: kubernetes/probe-period
    type: filled
    kinds: *pods
    defaults: {"{containers,initContainers}[*].{liveness,readiness,startup}Probe.periodSeconds": 10}
    reason: A probe's period defaults to 10 seconds.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.periodSeconds", live: 10, noise: 0, real: 5}]
  - id: kubernetes/probe-failures
    type: filled
    kinds: *pods
    defaults: {"{containers,initContainers}[*].{liveness,readiness,startup}Probe.failureThreshold": 3}
    reason: A probe's failure threshold defaults to 3.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.failureThreshold", live: 3, noise: 0, real: 5}]
  - id: kubernetes/source-defaults
    type: filled
    kinds: *pods
    defaults:
      "{containers,initContainers}[*].{livenessProbe,readinessProbe,startupProbe,lifecycle.*}.httpGet.scheme": HTTP
      "{containers,initContainers}[*].{livenessProbe,readinessProbe,startupProbe,lifecycle.*}.httpGet.path": /
      "{containers,initContainers}[*].{livenessProbe,readinessProbe,startupProbe}.grpc.service": ""
      "{containers,initContainers}[*].env[*].valueFrom.fieldRef.apiVersion": v1
      "{containers,initContainers}[*].env[*].valueFrom.resourceFieldRef.divisor": "0"
      volumes[*].{downwardAPI,projected.sources[*].downwardAPI}.items[*].fieldRef.apiVersion: v1
      volumes[*].{downwardAPI,projected.sources[*].downwardAPI}.items[*].resourceFieldRef.divisor: "0"
      volumes[*].{configMap,secret,downwardAPI,projected}.defaultMode: 420
      volumes[*].projected.sources[*].serviceAccountToken.expirationSeconds: 3600
      volumes[*].hostPath.type: ""
    reason: The API server fills in these defaults of probes, field references and volumes.
    source: *defaults
    cases: [{at: "spec.template.spec.volumes[*].secret", live: {defaultMode: 420}, noise: {}, real: {defaultMode: 0}}]
  - id: kubernetes/service-account-alias
    type: filled
    kinds: *pods
    defaults: {"serviceAccount{,Name}": "${.serviceAccountName}"}
    when: {desired: {".serviceAccount*": "${.serviceAccount}"}}
    reason: The API server keeps serviceAccount and serviceAccountName equal.
    source: kubernetes/kubernetes pkg/apis/core/v1/conversion.go
    cases: [{at: spec.template.spec, live: {serviceAccount: a, serviceAccountName: a}, noise: {serviceAccountName: a},
             real: {serviceAccountName: b}}]
  - id: kubernetes/workload-defaults
    type: filled
    kinds: ["apps/{Deployment,StatefulSet,DaemonSet}"]
    defaults:
      spec.{strategy,updateStrategy}.type: RollingUpdate
      spec.strategy.rollingUpdate.{maxSurge,maxUnavailable}: 25%
      spec.podManagementPolicy: OrderedReady
      spec.revisionHistoryLimit: 10
      spec.progressDeadlineSeconds: 600
      spec.persistentVolumeClaimRetentionPolicy.{whenDeleted,whenScaled}: Retain
    reason: The API server fills in these rollout defaults.
    source: *defaults
    cases: [{at: spec.strategy, live: {type: RollingUpdate}, noise: {}, real: {type: Recreate}}]
  - id: kubernetes/default-of-one
    type: filled
    kinds: ["apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}", autoscaling/HorizontalPodAutoscaler, "batch/{Job,CronJob}", core/ReplicationController]
    defaults: {"spec.{replicas,minReplicas,parallelism,failedJobsHistoryLimit,updateStrategy.rollingUpdate.maxUnavailable}": 1}
    reason: These counts default to 1.
    source: *defaults
    cases: [{at: spec, live: {replicas: 1}, noise: {}, real: {replicas: 0}}]
  - id: kubernetes/default-of-zero
    type: filled
    kinds: ["apps/{StatefulSet,DaemonSet}"]
    defaults: {"spec.updateStrategy.rollingUpdate.{partition,maxSurge}": 0}
    reason: These counts default to 0.
    source: *defaults
    cases: [{at: spec.updateStrategy.rollingUpdate, live: {partition: 0}, noise: {}, real: {partition: 2}}]
  - id: kubernetes/job-defaults
    type: filled
    kinds: ["batch/{Job,CronJob}"]
    defaults:
      spec.backoffLimit: 6
      spec.completionMode: NonIndexed
      spec.{suspend,manualSelector}: false
      spec.podReplacementPolicy: TerminatingOrFailed
      spec.concurrencyPolicy: Allow
      spec.{,jobTemplate.spec.}podFailurePolicy.rules[*].onPodConditions[*].status: "True"
    reason: The API server fills in these defaults of jobs.
    source: *defaults
    cases: [{at: spec, live: {backoffLimit: 6}, noise: {}, real: {backoffLimit: 0}}]
  - id: kubernetes/job-completions
    type: filled
    kinds: [batch/Job]
    defaults: {spec.completions: 1}
    when: {desired: {spec.parallelism: null}}
    reason: A Job that states neither count runs one pod once.
    source: *defaults
    cases: [{at: spec, managed_by: helm, live: {completions: 1, parallelism: 1}, noise: {}, real: {parallelism: 1}}]
  - id: kubernetes/job-failure-policy
    type: filled
    kinds: [batch/Job]
    defaults: {spec.podReplacementPolicy: Failed}
    when: {desired: {spec.podFailurePolicy: {}}}
    reason: Under a failure policy, a Job replaces only pods that have failed.
    source: *defaults
    cases: [{at: spec, managed_by: helm, live: {podFailurePolicy: {}, podReplacementPolicy: Failed}, noise: {podFailurePolicy: {}},
             real_live: {podReplacementPolicy: Failed}, real: {}}]
  - id: kubernetes/job-limit-per-index
    type: filled
    kinds: [batch/Job]
    defaults: {spec.backoffLimit: 2147483647}
    when: {desired: {spec.backoffLimitPerIndex: "${*}"}}
    reason: With a limit for each index, a Job has none overall.
    source: *defaults
    cases: [{at: spec, managed_by: helm, live: {backoffLimitPerIndex: 1, backoffLimit: 2147483647}, noise: {backoffLimitPerIndex: 1},
             real_live: {backoffLimit: 2147483647}, real: {}}]
  - id: kubernetes/labels-from-template
    type: filled
    kinds: [batch/Job, core/ReplicationController]
    defaults: {"metadata.labels.*": "${*}"}
    when: {desired: {metadata.labels: null}, test: {copied-from: {path: spec.template.metadata.labels}}}
    reason: With no labels of its own, the object takes those of its pods.
    source: *defaults
    cases: [{at: metadata.labels, both: &labelled {spec: {template: {metadata: {labels: {a: b}}}}}, managed_by: helm, live: {a: b},
             noise: null, real_live: {a: c}, real: null}]
  - id: kubernetes/selector-from-template
    type: filled
    kinds: [core/ReplicationController]
    defaults: {spec.selector: "${spec.template.metadata.labels}"}
    reason: With no selector, a ReplicationController selects the labels of its pods.
    source: *defaults
    cases: [{at: spec.selector, both: *labelled, managed_by: helm, live: {a: b}, noise: null, real_live: {a: c}, real: null}]
  - id: kubernetes/job-history
    type: filled
    kinds: [batch/CronJob]
    defaults: {spec.successfulJobsHistoryLimit: 3}
    reason: A CronJob keeps three finished jobs by default.
    source: *defaults
    cases: [{at: spec, live: {successfulJobsHistoryLimit: 3}, noise: {}, real: {successfulJobsHistoryLimit: 0}}]
  - id: kubernetes/job-labels
    type: filled
    kinds: [batch/Job]
    paths: ['{metadata.labels,spec.template.metadata.labels,spec.selector.matchLabels}["{batch.kubernetes.io/,}{job-name,controller-uid}"]']
    reason: The API server labels a Job and selects its pods by those labels.
    source: kubernetes/kubernetes pkg/registry/batch/job/strategy.go
    cases: [{at: spec.template.metadata.labels, live: {job-name: example}, noise: {}, real: {job-name: other}}]
  - id: kubernetes/init-container-order
    type: keyed
    order: kept
    kinds: *pods
    paths: [initContainers]
    reason: Init containers run one after the other.
    source: Kubernetes documentation, Init Containers
    cases: [{at: spec.template.spec.initContainers, live: [{name: a}, {name: b}], real: [{name: b}, {name: a}]}]
  - id: kubernetes/env-order
    type: keyed
    order: kept
    kinds: *pods
    paths: ["{containers,initContainers}[*].env"]
    when: {test: holds-reference}
    reason: A $(VAR) reference sees only the variables before it.
    source: Kubernetes documentation, Define Dependent Environment Variables
    cases: [{at: "spec.template.spec.containers[*].env", live: [{name: A}, {name: B, value: $(A)}],
             real: [{name: B, value: $(A)}, {name: A}]}]
  - id: kubernetes/webhook-order
    type: keyed
    order: kept
    kinds: [admissionregistration.k8s.io/MutatingWebhookConfiguration]
    paths: [webhooks]
    reason: Mutating webhooks are called in order, and each sees what the last one did.
    source: Kubernetes documentation, Admission Control
    cases: [{at: webhooks, live: [{name: a}, {name: b}], real: [{name: b}, {name: a}]}]
  - id: kubernetes/feature-gates
    type: equivalent
    comparator: feature-gates
    kinds: *pods
    paths: ["{containers,initContainers}[*].{args,command}[*]"]
    reason: Gates are read into a map, so only each gate's last value counts.
    source: *gates
    cases: [{at: "spec.template.spec.containers[*].args[*]", live: "--feature-gates=A=true,B=false",
             noise: "--feature-gates=B=false,A=true", real: "--feature-gates=A=true,B=false,B=true"}]
  - id: kubernetes/feature-gates-value
    type: equivalent
    comparator: gate-list
    kinds: *pods
    paths: ["{containers,initContainers}[*].{args,command}[*]"]
    when: {test: {follows: {argument: --feature-gates}}}
    reason: Gates are read into a map, also when they are the flag's next argument.
    source: *gates
    cases: [{at: "spec.template.spec.containers[*].args", live: [--feature-gates, "A=true,B=false"],
             noise: [--feature-gates, "B=false,A=true"], real_live: [--x, "A=true,B=false"], real: [--x, "B=false,A=true"]}]
  - id: kubernetes/autoscaled-replicas
    type: delegated
    kinds: ["apps/{Deployment,StatefulSet,ReplicaSet}"]
    paths: [spec.replicas]
    when: {test: autoscaled}
    reason: A HorizontalPodAutoscaler sets the count. Each sync still resets it, so drop replicas from Git.
    source: argoproj/argo-cd docs/user-guide/diffing.md
    cases:
      - {at: spec.replicas, live: 5, noise: 2, real_live: 9, real: 2,
         context: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a, namespace: fleet},
                    spec: {maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}}}]}
  - id: kubernetes/generation-annotation
    type: delegated
    kinds: [apps/DaemonSet]
    paths: ['metadata.annotations["deprecated.daemonset.template.generation"]']
    when: {test: predicted}
    reason: The API server counts template changes here, in a dry run too.
    source: kubernetes/kubernetes pkg/apis/apps/v1/conversion.go
    cases: [{at: metadata.annotations, predicted: true, live: {deprecated.daemonset.template.generation: "1"},
             noise: {deprecated.daemonset.template.generation: "2"}, real: {team: a}}]
  - id: kubernetes/controller-metadata
    type: filled
    kinds: ["apps/{Deployment,DaemonSet}", core/Namespace]
    paths:
      - metadata.annotations["{deployment.kubernetes.io/revision,deprecated.daemonset.template.generation}"]
      - spec.finalizers
    reason: Kubernetes keeps these marks itself.
    source: *defaults
    cases: [{at: metadata.annotations, live: {deployment.kubernetes.io/revision: "3"}, noise: null,
             real: {deployment.kubernetes.io/revision: "1"}}]
  - id: kubernetes/own-marks
    type: filled
    kinds: [core/Namespace, apps/DaemonSet]
    defaults:
      metadata.labels["kubernetes.io/metadata.name"]: ${metadata.name}
      metadata.annotations["deprecated.daemonset.template.generation"]: ${*}
    reason: The API server adds these as it reads the object, so whoever sent it owns them.
    source: *defaults
    cases: [{at: metadata.labels, managed_by: helm, live: {kubernetes.io/metadata.name: example}, noise: null, real_live: {a: example}, real: null}]
  - id: kubernetes/claim-defaults
    type: filled
    kinds: *claims
    defaults:
      apiVersion: v1
      kind: PersistentVolumeClaim
      status.phase: Pending
      spec.volumeMode: Filesystem
      spec.persistentVolumeReclaimPolicy: Retain
      spec.hostPath.type: ""
    reason: The API server completes each claim, also inside a list that has no merge key.
    source: argoproj/argo-cd#11143
    cases: [{kind: apps/StatefulSet, at: "spec.volumeClaimTemplates[*].spec", live: {volumeMode: Filesystem}, noise: {}, real: {volumeMode: Block}}]
  - id: kubernetes/base64
    type: equivalent
    comparator: base64
    kinds: {core/Secret: data, core/ConfigMap: binaryData}
    paths: ["*"]
    reason: Line breaks in base64 change no byte.
    source: Go's encoding/base64
    cases: [{at: data.key, live: YWJjZGVm, noise: "YWJj\nZGVm\n", real: YWJjZGVn}]
  - id: kubernetes/secret-type
    type: filled
    kinds: [core/Secret]
    defaults: {type: Opaque}
    reason: A Secret is Opaque by default.
    source: *defaults
    cases: [{at: type, live: Opaque, noise: "", real: kubernetes.io/tls}]
  - id: kubernetes/service-addresses
    type: filled
    kinds: [core/Service]
    paths: ["spec.{clusterIP,clusterIPs,ipFamilies,healthCheckNodePort}", "spec.ports[*].nodePort"]
    when: {live: {spec.clusterIP: ["${*}.${*}", "${*}:${*}", null]}}
    reason: The API server allocates a Service's addresses and node ports.
    source: kubernetes/kubernetes pkg/registry/core/service/storage/alloc.go
    cases: [{at: spec.clusterIP, live: 10.96.0.7, noise: "", real_live: None, real: ""}]
  - id: kubernetes/service-defaults
    type: filled
    kinds: [core/Service]
    defaults:
      spec.type: ClusterIP
      spec.sessionAffinity: None
      spec.sessionAffinityConfig.clientIP.timeoutSeconds: 10800
      spec.ipFamilyPolicy: SingleStack
      spec.{internal,external}TrafficPolicy: Cluster
      spec.allocateLoadBalancerNodePorts: true
      spec.ports[*].protocol: TCP
    reason: The API server fills in these defaults of a Service.
    source: *defaults
    cases: [{at: spec.type, live: ClusterIP, applied: ClusterIP, noise: null, real_live: NodePort, real_applied: NodePort, real: null}]
  - id: kubernetes/target-port
    type: filled
    kinds: [core/Service]
    defaults: {"spec.ports[*].targetPort": "${.port}"}
    blanks: [0, ""]
    reason: The API server copies port to targetPort.
    source: *defaults
    cases: [{at: "spec.ports[*]", live: {port: 53, targetPort: 53}, noise: {port: 53, targetPort: 0},
             real_live: {port: 53, targetPort: 54}, real: {port: 53, targetPort: 0}}]
  - id: kubernetes/injected-ca
    type: filled
    kinds: &with-a-ca
      "admissionregistration.k8s.io/{MutatingWebhookConfiguration,ValidatingWebhookConfiguration}": webhooks[*].clientConfig
      apiextensions.k8s.io/CustomResourceDefinition: spec.conversion.webhook.clientConfig
      apiregistration.k8s.io/APIService: spec
    paths: [caBundle]
    blanks: ["", Cg==]
    when: {live: {'metadata.annotations["cert-manager.io/inject-*"]': "${*}"}}
    reason: cert-manager injects the CA. Drop the Cg== placeholder from Git, since a CRD refuses it from Kubernetes 1.31.
    source: kubernetes-sigs/cluster-api#10972
    cases: [{at: "webhooks[*].clientConfig.caBundle", both: {metadata: {annotations: {cert-manager.io/inject-ca-from: a/b}}},
             live: Y2E=, noise: Cg==, real: b3RoZXI=}]
  - id: kubernetes/own-ca
    type: filled
    kinds: *with-a-ca
    paths: [caBundle]
    blanks: ["", Cg==]
    when: {live: {'metadata.annotations["cert-manager.io/inject-*"]': null}}
    reason: A webhook's own controller writes its CA over the placeholder. Drop the placeholder from Git.
    source: external-secrets/external-secrets pkg/controllers/webhookconfig
    cases: [{at: "webhooks[*].clientConfig.caBundle", managed_by: external-secrets, live: Y2E=, noise: Cg==, real: b3RoZXI=}]
  - id: kubernetes/metric-order
    type: keyed
    order: any
    kinds: [autoscaling/HorizontalPodAutoscaler]
    paths: [spec.metrics]
    when: {test: same-items}
    reason: An autoscaler follows its highest metric, and a server that stores autoscaling/v1 moves the CPU metric.
    source: kubernetes/kubernetes pkg/apis/autoscaling/v1/conversion.go
    cases: [{at: spec.metrics, live: [{type: Pods}, {type: Resource}], noise: [{type: Resource}, {type: Pods}], real: [{type: Resource}, {type: Object}]}]
  - id: kubernetes/webhook-defaults
    type: filled
    kinds: *webhooks
    defaults:
      clientConfig.service.port: 443
      matchPolicy: Equivalent
      timeoutSeconds: 10
      failurePolicy: Fail
      reinvocationPolicy: Never
      "{namespace,object}Selector": {}
      rules[*].scope: "*"
    reason: The API server fills in these webhook defaults.
    source: *defaults
    cases: [{at: "webhooks[*].rules[*]", live: {scope: "*"}, noise: {}, real: {scope: Cluster}}]
  - id: kubernetes/admission-policy-defaults
    type: filled
    kinds: ["admissionregistration.k8s.io/{ValidatingAdmissionPolicy,ValidatingAdmissionPolicyBinding}"]
    defaults:
      spec.failurePolicy: Fail
      spec.match{Constraints,Resources}.matchPolicy: Equivalent
      spec.match{Constraints,Resources}.{namespace,object}Selector: {}
      spec.match{Constraints,Resources}.{resourceRules,excludeResourceRules}[*].scope: "*"
    reason: The API server fills in these defaults of an admission policy.
    source: *defaults
    cases: [{at: spec.matchConstraints.matchPolicy, managed_by: helm, live: Equivalent, noise: null, real_live: Exact, real: null}]
  - id: kubernetes/endpoint-defaults
    type: filled
    kinds: {core/Endpoints: "subsets[*]", discovery.k8s.io/EndpointSlice: ""}
    defaults: {"ports[*].protocol": TCP, "ports[*].name": ""}
    reason: An endpoint's port is TCP and has an empty name by default.
    source: *defaults
    cases: [{at: "subsets[*].ports[*]", managed_by: kubectl-create, live: {protocol: TCP}, noise: {}, real_live: {protocol: UDP}, real: {}}]
  - id: kubernetes/storage-defaults
    type: filled
    kinds: ["storage.k8s.io/{StorageClass,CSIDriver}"]
    defaults:
      reclaimPolicy: Delete
      volumeBindingMode: Immediate
      spec.attachRequired: true
      spec.{podInfoOnMount,storageCapacity,requiresRepublish,seLinuxMount}: false
      spec.fsGroupPolicy: ReadWriteOnceWithFSType
      spec.volumeLifecycleModes: [[Persistent]]
    reason: The API server fills in these defaults of storage.
    source: *defaults
    cases: [{at: reclaimPolicy, managed_by: helm, live: Delete, noise: null, real_live: Retain, real: null}]
  - id: kubernetes/flow-defaults
    type: filled
    kinds: ["flowcontrol.apiserver.k8s.io/{FlowSchema,PriorityLevelConfiguration}"]
    defaults:
      spec.matchingPrecedence: 1000
      spec.limited.nominalConcurrencyShares: 30
      spec.{limited.lendablePercent,exempt.lendablePercent,exempt.nominalConcurrencyShares}: 0
      spec.limited.limitResponse.queuing.handSize: 8
      spec.limited.limitResponse.queuing.queues: 64
      spec.limited.limitResponse.queuing.queueLengthLimit: 50
    reason: The API server fills in these defaults of flow control.
    source: *defaults
    cases: [{at: spec.matchingPrecedence, managed_by: helm, live: 1000, noise: null, real_live: 500, real: null}]
  - id: kubernetes/device-defaults
    type: filled
    kinds: {resource.k8s.io/ResourceClaim: spec, resource.k8s.io/ResourceClaimTemplate: spec.spec}
    defaults:
      devices.requests[*].{exactly,firstAvailable[*]}.allocationMode: ExactCount
      devices.requests[*].{exactly,firstAvailable[*]}.count: 1
      devices.requests[*].{exactly,firstAvailable[*]}.tolerations[*].operator: Equal
    reason: A request is for one device by default.
    source: *defaults
    cases: [{at: "spec.devices.requests[*].exactly", managed_by: helm, live: {count: 1}, noise: {}, real_live: {count: 2}, real: {}}]
  - id: kubernetes/class-defaults
    type: filled
    kinds: [scheduling.k8s.io/PriorityClass, networking.k8s.io/IngressClass, apiregistration.k8s.io/APIService]
    defaults: {preemptionPolicy: PreemptLowerPriority, spec.parameters.scope: Cluster, spec.service.port: 443}
    reason: The API server fills in these defaults.
    source: *defaults
    cases: [{at: preemptionPolicy, managed_by: helm, live: PreemptLowerPriority, noise: null, real_live: Never, real: null}]
  - id: kubernetes/limit-from-maximum
    type: filled
    kinds: [core/LimitRange]
    defaults: {"spec.limits[*].default.*": "${*}"}
    when: {test: {copied-from: {path: ..max}}}
    reason: A container's default limit is the maximum, unless one is stated.
    source: *defaults
    cases: [{at: "spec.limits[*]", managed_by: helm, live: {max: {cpu: "2"}, default: {cpu: "2"}}, noise: {max: {cpu: "2"}},
             real_live: {max: {cpu: "2"}, default: {cpu: "1"}}, real: {max: {cpu: "2"}}}]
  - id: kubernetes/request-from-limit
    type: filled
    kinds: [core/LimitRange]
    defaults: {"spec.limits[*].defaultRequest.*": "${*}"}
    when: {test: default-request}
    reason: A container's default request is its default limit, or else the minimum.
    source: *defaults
    cases: [{at: "spec.limits[*]", managed_by: helm, live: {min: {cpu: "1"}, defaultRequest: {cpu: "1"}}, noise: {min: {cpu: "1"}},
             real_live: {min: {cpu: "1"}, default: {cpu: "2"}, defaultRequest: {cpu: "1"}}, real: {min: {cpu: "1"}, default: {cpu: "2"}}}]
  - id: kubernetes/scaling-behavior
    type: filled
    kinds: {autoscaling/HorizontalPodAutoscaler: spec.behavior}
    defaults:
      scale{Up,Down}.selectPolicy: Max
      scaleUp.stabilizationWindowSeconds: 0
      scaleUp.policies: [[{type: Pods, value: 4, periodSeconds: 15}, &all-pods {type: Percent, value: 100, periodSeconds: 15}]]
      scaleDown.policies: [[*all-pods]]
    reason: The API server completes an autoscaler's behavior once any of it is stated.
    source: kubernetes/kubernetes pkg/apis/autoscaling/v2/defaults.go
    cases: [{at: spec.behavior.scaleUp, managed_by: helm, live: {selectPolicy: Max}, noise: {}, real_live: {selectPolicy: Min}, real: {}}]
  - id: kubernetes/crd-defaults
    type: filled
    kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    defaults: {spec.names.listKind: "${.kind}List", spec.conversion.strategy: None, spec.conversion.webhook.clientConfig.service.port: 443}
    reason: The API server fills in these defaults of a CRD.
    source: kubernetes/apiextensions-apiserver pkg/apis/apiextensions/v1/defaults.go
    cases: [{at: spec.names, live: {kind: A, listKind: AList}, noise: {kind: A}, real: {kind: A, listKind: As}}]
  - id: kubernetes/crd-singular
    type: filled
    kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    defaults: {spec.names.singular: "${*}"}
    when: {test: {lower-case-of: {path: .kind}}}
    reason: The API server derives the singular name from the kind.
    source: kubernetes/apiextensions-apiserver pkg/apis/apiextensions/v1/defaults.go
    cases: [{at: spec.names.singular, both: {spec: {names: {kind: A}}}, live: a, noise: "", real: b}]
  - id: kubernetes/aggregated-rules
    type: delegated
    kinds: [rbac.authorization.k8s.io/ClusterRole]
    paths: [rules]
    when: {live: {aggregationRule: {}}, desired: {aggregationRule: {}}}
    reason: Kubernetes rebuilds the rules of an aggregated ClusterRole.
    source: argoproj/argo-cd#2382
    cases: [{live: {aggregationRule: {}, rules: [{verbs: [get]}]}, noise: {aggregationRule: {}, rules: []},
             real_live: {rules: [{verbs: [get]}]}, real: {rules: []}}]
  - id: kubernetes/subject-group
    type: filled
    kinds: ["rbac.authorization.k8s.io/{RoleBinding,ClusterRoleBinding}"]
    defaults: {"{subjects[*],roleRef}.apiGroup": rbac.authorization.k8s.io}
    reason: A user, a group and a role get RBAC's API group by default.
    source: *defaults
    cases: [{at: subjects, live: [{name: a, apiGroup: rbac.authorization.k8s.io}], noise: [{name: a}], real: [{name: b}]}]
  - id: kubernetes/network-policy-protocol
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    defaults: {"spec.{ingress,egress}[*].ports[*].protocol": TCP}
    reason: A port's protocol is TCP by default.
    source: *defaults
    cases: [{at: "spec.ingress[*].ports[*]", live: {port: 1, protocol: TCP}, noise: {port: 1}, real: {port: 1, protocol: UDP}}]
  - id: kubernetes/policy-types
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    defaults: {spec.policyTypes: [[Ingress]]}
    when: {live: {spec.egress: null}}
    reason: A policy without egress rules is an ingress policy by default.
    source: *defaults
    cases: [{at: spec.policyTypes, live: [Ingress], noise: [], real_live: [Ingress, Egress], real: []}]
  - id: kubernetes/policy-types-with-egress
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    defaults: {spec.policyTypes: [[Ingress, Egress]]}
    when: {live: {spec.egress: "${*}"}}
    reason: A policy with egress rules covers both directions by default.
    source: *defaults
    cases: [{at: spec.policyTypes, both: {spec: {egress: [{}]}}, live: [Ingress, Egress], noise: [], real_live: [Egress], real: []}]
  - id: kubernetes/autoscaler-metric
    type: filled
    kinds: [autoscaling/HorizontalPodAutoscaler]
    defaults: {spec.metrics: [&cpu [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]]}
    reason: An autoscaler with no metric aims at 80% of the CPU.
    source: kubernetes/kubernetes pkg/apis/autoscaling/v2/defaults.go
    cases: [{at: spec.metrics, live: *cpu, noise: [], real_live: [{type: Pods}], real: []}]
  - id: kubernetes/scale
    type: impact
    effect: scale
    kinds: ["apps/{Deployment,StatefulSet,ReplicaSet}"]
    paths: [spec.replicas]
    reason: Pods are added or removed.
    source: Kubernetes documentation, Workload Management
    cases: [{at: spec.replicas, live: 1, real: 2}]
  - id: kubernetes/in-place
    type: impact
    effect: in-place
    kinds: ["apps/{Deployment,DaemonSet,StatefulSet}"]
    paths: ["spec.template.**"]
    reason: Pods are replaced, but no machine is.
    source: Kubernetes documentation, Workload Management
    cases: [{at: spec.template.spec.hostname, live: a, real: b}]
  - id: kubernetes/immutable
    type: impact
    effect: immutable
    kinds: ["apps/{Deployment,DaemonSet,StatefulSet}", "rbac.authorization.k8s.io/{RoleBinding,ClusterRoleBinding}"]
    paths: ["spec.{selector,volumeClaimTemplates}.**", "roleRef.**"]
    reason: The API server refuses the update. Delete the object and create it again.
    source: kubernetes/kubernetes pkg/apis/{apps,rbac}/validation/validation.go
    cases: [{at: spec.selector.matchLabels.app, live: a, real: b}]
  - id: kubernetes/data
    type: impact
    effect: in-place
    kinds: &data ["core/{ConfigMap,Secret}"]
    paths: ["{data,binaryData,stringData,immutable}.**"]
    reason: What reads it gets the new content, and no machine is replaced for that.
    source: Kubernetes documentation, Configuration
    cases: [{at: data.size, live: a, real: b}]
  - id: kubernetes/immutable-data
    type: impact
    effect: immutable
    kinds: *data
    paths: ["{data,binaryData,stringData,immutable}.**"]
    when: {live: {immutable: true}}
    reason: The object is marked as immutable. Make one with a new name.
    source: &validation kubernetes/kubernetes pkg/apis/core/validation/validation.go
    cases: [{at: data.size, both: {immutable: true}, live: a, real: b}]
  - id: kubernetes/data-key
    type: impact
    effect: refused
    kinds: *data
    paths: ["{data,binaryData,stringData}.**"]
    when: {test: {key-unlike: {pattern: "[-._a-zA-Z0-9]{1,253}"}}}
    reason: A key holds only letters, digits, `-`, `_` and `.`.
    source: *validation
    cases: [{at: data, live: {a: b}, real: {a: b, c/d: e}}]
  - id: kubernetes/secret-type-stays
    type: impact
    effect: immutable
    kinds: [core/Secret]
    paths: [type]
    reason: The API server refuses the update. Delete the Secret and create it again.
    source: *validation
    cases: [{at: type, live: Opaque, real: kubernetes.io/tls}]
  - id: kubernetes/settings
    type: impact
    effect: in-place
    kinds:
      "rbac.authorization.k8s.io/{Role,ClusterRole}": rules
      "rbac.authorization.k8s.io/{RoleBinding,ClusterRoleBinding}": subjects
      core/ServiceAccount: "{secrets,imagePullSecrets,automountServiceAccountToken}"
      core/Service: "spec.{ports,selector}"
      "networking.k8s.io/{Ingress,NetworkPolicy}": spec
      "{autoscaling/HorizontalPodAutoscaler,policy/PodDisruptionBudget,batch/CronJob}": spec
    paths: ["**"]
    reason: The API server lets this change, and no machine is replaced for it.
    source: kubernetes/kubernetes pkg/apis/*/validation/validation.go
    cases: [{kind: batch/CronJob, at: spec.schedule, live: "@daily", real: "@hourly"}]
