format: 1
about: The built-in Kubernetes kinds.
define:
  pods: &pods
    "apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}": spec.template.spec
    batch/Job: spec.template.spec
    batch/CronJob: spec.jobTemplate.spec.template.spec
    core/Pod: spec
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
      - storage.k8s.io/{StorageClass,CSIDriver}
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
    paths:
      - dnsPolicy
      - restartPolicy
      - schedulerName
      - terminationGracePeriodSeconds
      - securityContext
      - "{containers,initContainers}[*].{terminationMessagePath,terminationMessagePolicy}"
    value: [ClusterFirst, Always, default-scheduler, 30, {}, /dev/termination-log, File]
    blanks: [""]
    reason: The API server fills in these pod defaults.
    source: *defaults
    cases: [{at: spec.template.spec.dnsPolicy, live: ClusterFirst, noise: "", real: Default}]
  - id: kubernetes/pull-policy
    type: filled
    kinds: *pods
    paths: ["{containers,initContainers}[*].imagePullPolicy"]
    value: [IfNotPresent, Always]
    reason: The API server derives a pull policy from the image's tag.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*]", live: {name: a, imagePullPolicy: IfNotPresent}, noise: {name: a},
             real: {name: a, imagePullPolicy: Always}}]
  - id: kubernetes/probe-counts
    type: filled
    kinds: *pods
    paths: ["{containers,initContainers}[*].{liveness,readiness,startup}Probe.{timeoutSeconds,successThreshold}"]
    value: 1
    reason: A probe's timeout and success threshold default to 1.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.timeoutSeconds", live: 1, noise: 0, real: 5}]
  - id: kubernetes/probe-period
    type: filled
    kinds: *pods
    paths: ["{containers,initContainers}[*].{liveness,readiness,startup}Probe.periodSeconds"]
    value: 10
    reason: A probe's period defaults to 10 seconds.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.periodSeconds", live: 10, noise: 0, real: 5}]
  - id: kubernetes/probe-failures
    type: filled
    kinds: *pods
    paths: ["{containers,initContainers}[*].{liveness,readiness,startup}Probe.failureThreshold"]
    value: 3
    reason: A probe's failure threshold defaults to 3.
    source: *defaults
    cases: [{at: "spec.template.spec.containers[*].livenessProbe.failureThreshold", live: 3, noise: 0, real: 5}]
  - id: kubernetes/source-defaults
    type: filled
    kinds: *pods
    paths:
      - "{containers,initContainers}[*].{livenessProbe,readinessProbe,startupProbe,lifecycle.*}.httpGet.{scheme,path}"
      - "{containers,initContainers}[*].env[*].valueFrom.{fieldRef.apiVersion,resourceFieldRef.divisor}"
      - volumes[*].{downwardAPI,projected.sources[*].downwardAPI}.items[*].{fieldRef.apiVersion,resourceFieldRef.divisor}
      - volumes[*].{configMap,secret,downwardAPI,projected}.defaultMode
      - volumes[*].projected.sources[*].serviceAccountToken.expirationSeconds
      - volumes[*].hostPath.type
    value: [HTTP, /, v1, "0", 420, 3600, ""]
    blanks: [""]
    reason: The API server fills in these defaults of probes, field references and volumes.
    source: *defaults
    cases: [{at: "spec.template.spec.volumes[*].secret", live: {defaultMode: 420}, noise: {}, real: {defaultMode: 0}}]
  - id: kubernetes/service-account-alias
    type: filled
    kinds: *pods
    paths: [serviceAccount, serviceAccountName]
    value: ["${.serviceAccountName}"]
    when: {desired: {".serviceAccount*": "${.serviceAccount}"}}
    reason: The API server keeps serviceAccount and serviceAccountName equal.
    source: kubernetes/kubernetes pkg/apis/core/v1/conversion.go
    cases: [{at: spec.template.spec, live: {serviceAccount: a, serviceAccountName: a}, noise: {serviceAccountName: a},
             real: {serviceAccountName: b}}]
  - id: kubernetes/workload-defaults
    type: filled
    kinds: ["apps/{Deployment,StatefulSet,DaemonSet}"]
    paths:
      - spec.{strategy,updateStrategy}.type
      - spec.strategy.rollingUpdate.{maxSurge,maxUnavailable}
      - spec.{podManagementPolicy,revisionHistoryLimit,progressDeadlineSeconds}
      - spec.persistentVolumeClaimRetentionPolicy.{whenDeleted,whenScaled}
    value: [RollingUpdate, 25%, OrderedReady, 10, 600, Retain]
    blanks: [""]
    reason: The API server fills in these rollout defaults.
    source: *defaults
    cases: [{at: spec.strategy, live: {type: RollingUpdate}, noise: {}, real: {type: Recreate}}]
  - id: kubernetes/default-of-one
    type: filled
    kinds: ["apps/{Deployment,StatefulSet,DaemonSet,ReplicaSet}", autoscaling/HorizontalPodAutoscaler, "batch/{Job,CronJob}"]
    paths: ["spec.{replicas,minReplicas,completions,parallelism,failedJobsHistoryLimit}", spec.updateStrategy.rollingUpdate.maxUnavailable]
    value: 1
    blanks: []
    reason: These counts default to 1.
    source: *defaults
    cases: [{at: spec, live: {replicas: 1}, noise: {}, real: {replicas: 0}}]
  - id: kubernetes/default-of-zero
    type: filled
    kinds: ["apps/{StatefulSet,DaemonSet}"]
    paths: ["spec.updateStrategy.rollingUpdate.{partition,maxSurge}"]
    value: 0
    reason: These counts default to 0.
    source: *defaults
    cases: [{at: spec.updateStrategy.rollingUpdate, live: {partition: 0}, noise: {}, real: {partition: 2}}]
  - id: kubernetes/job-defaults
    type: filled
    kinds: ["batch/{Job,CronJob}"]
    paths: ["spec.{backoffLimit,completionMode,suspend,manualSelector,podReplacementPolicy,concurrencyPolicy}"]
    value: [6, NonIndexed, false, TerminatingOrFailed, Allow]
    blanks: [""]
    reason: The API server fills in these defaults of jobs.
    source: *defaults
    cases: [{at: spec, live: {backoffLimit: 6}, noise: {}, real: {backoffLimit: 0}}]
  - id: kubernetes/job-history
    type: filled
    kinds: [batch/CronJob]
    paths: [spec.successfulJobsHistoryLimit]
    value: 3
    blanks: []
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
      - metadata.labels["kubernetes.io/metadata.name"]
      - spec.finalizers
    reason: Kubernetes keeps these marks itself.
    source: *defaults
    cases: [{at: metadata.annotations, live: {deployment.kubernetes.io/revision: "3"}, noise: null,
             real: {deployment.kubernetes.io/revision: "1"}}]
  - id: kubernetes/claim-defaults
    type: filled
    kinds: {apps/StatefulSet: "spec.volumeClaimTemplates[*]", "core/{PersistentVolumeClaim,PersistentVolume}": ""}
    paths: [apiVersion, kind, spec.volumeMode, status.phase]
    value: [v1, PersistentVolumeClaim, Filesystem, Pending]
    reason: The API server completes each claim, also inside a list that has no merge key.
    source: argoproj/argo-cd#11143
    cases: [{at: "spec.volumeClaimTemplates[*].spec", live: {volumeMode: Filesystem}, noise: {}, real: {volumeMode: Block}}]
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
    paths: [type]
    value: Opaque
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
    paths: ["spec.{type,sessionAffinity,ipFamilyPolicy,internalTrafficPolicy,externalTrafficPolicy,allocateLoadBalancerNodePorts}",
            "spec.ports[*].{protocol,targetPort}"]
    value: [ClusterIP, None, SingleStack, Cluster, true, TCP, "${.port}"]
    reason: The API server fills in these defaults, and copies port to targetPort.
    source: *defaults
    cases: [{at: "spec.ports[*]", live: {port: 53, targetPort: 53}, noise: {port: 53, targetPort: 0},
             real_live: {port: 53, targetPort: 54}, real: {port: 53, targetPort: 0}}]
  - id: kubernetes/injected-ca
    type: filled
    kinds:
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
  - id: kubernetes/webhook-defaults
    type: filled
    kinds: *webhooks
    paths: [clientConfig.service.port, matchPolicy, timeoutSeconds, failurePolicy, reinvocationPolicy,
            namespaceSelector, objectSelector, "rules[*].scope"]
    value: [443, Equivalent, 10, Fail, Never, {}, "*"]
    blanks: []
    reason: The API server fills in these webhook defaults.
    source: *defaults
    cases: [{at: "webhooks[*].rules[*]", live: {scope: "*"}, noise: {}, real: {scope: Cluster}}]
  - id: kubernetes/crd-defaults
    type: filled
    kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    paths: [spec.names.listKind, spec.conversion.strategy, spec.conversion.webhook.clientConfig.service.port]
    value: ["${.kind}List", None, 443]
    reason: The API server fills in these defaults of a CRD.
    source: kubernetes/apiextensions-apiserver pkg/apis/apiextensions/v1/defaults.go
    cases: [{at: spec.names, live: {kind: A, listKind: AList}, noise: {kind: A}, real: {kind: A, listKind: As}}]
  - id: kubernetes/crd-singular
    type: filled
    kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    paths: [spec.names.singular]
    reason: The API server derives the singular name from the kind.
    source: kubernetes/apiextensions-apiserver pkg/apis/apiextensions/v1/defaults.go
    cases: [{at: spec.names.singular, live: a, noise: "", real: b}]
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
    paths: ["subjects[*].apiGroup", roleRef.apiGroup]
    value: rbac.authorization.k8s.io
    reason: A user, a group and a role get RBAC's API group by default.
    source: *defaults
    cases: [{at: subjects, live: [{name: a, apiGroup: rbac.authorization.k8s.io}], noise: [{name: a}], real: [{name: b}]}]
  - id: kubernetes/network-policy-protocol
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    paths: ["spec.{ingress,egress}[*].ports[*].protocol"]
    value: TCP
    reason: A port's protocol is TCP by default.
    source: *defaults
    cases: [{at: "spec.ingress[*].ports[*]", live: {port: 1, protocol: TCP}, noise: {port: 1}, real: {port: 1, protocol: UDP}}]
  - id: kubernetes/policy-types
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    paths: [spec.policyTypes]
    value: [[Ingress]]
    when: {live: {spec.egress: null}}
    reason: A policy without egress rules is an ingress policy by default.
    source: *defaults
    cases: [{at: spec.policyTypes, live: [Ingress], noise: [], real_live: [Ingress, Egress], real: []}]
  - id: kubernetes/policy-types-with-egress
    type: filled
    kinds: [networking.k8s.io/NetworkPolicy]
    paths: [spec.policyTypes]
    value: [[Ingress, Egress]]
    when: {live: {spec.egress: "${*}"}}
    reason: A policy with egress rules covers both directions by default.
    source: *defaults
    cases: [{at: spec.policyTypes, both: {spec: {egress: [{}]}}, live: [Ingress, Egress], noise: [], real_live: [Egress], real: []}]
  - id: kubernetes/autoscaler-metric
    type: filled
    kinds: [autoscaling/HorizontalPodAutoscaler]
    paths: [spec.metrics]
    value: [&cpu [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]]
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
