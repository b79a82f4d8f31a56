# Built-in kinds that state as little as they can, so that the API server fills in every default.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: NAMESPACE}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: more, namespace: NAMESPACE}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: &name {name: web, namespace: NAMESPACE, annotations: {}}
    spec:
      selector: &selector {matchLabels: {app: web}}
      strategy: {}
      template:
        metadata: &labels {labels: {app: web}, creationTimestamp: null}
        spec: &pod
          serviceAccountName: web
          hostNetwork: false
          tolerations: []
          containers:
            - name: web
              image: web:1
              ports: [{containerPort: 80}]
              env: [{name: A, value: ""}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
              resources: {limits: {cpu: 0.25, memory: 1024Mi}}
              livenessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0}
          volumes:
            - {name: a, configMap: {name: a}}
            - {name: b, emptyDir: {}}
            - {name: c, hostPath: {path: /c}}
            - {name: d, projected: {sources: [{serviceAccountToken: {path: t}}]}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: *name, spec: {selector: *selector, template: {metadata: *labels, spec: *pod}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: *name
    spec:
      selector: *selector
      template: {metadata: *labels, spec: *pod}
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.5Gi}}}}]
  - {apiVersion: batch/v1, kind: Job, metadata: *name, spec: &job {template: {spec: {<<: *pod, restartPolicy: Never}}}}
  - {apiVersion: batch/v1, kind: CronJob, metadata: *name, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  - {apiVersion: v1, kind: Service, metadata: *name, spec: {type: NodePort, clusterIP: "", ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: headless, namespace: NAMESPACE}, spec: {clusterIP: None, selector: {app: web}}}
  - {apiVersion: v1, kind: Secret, metadata: *name, stringData: {a: b}}
  - {apiVersion: v1, kind: ConfigMap, metadata: *name, data: {}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: *name, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: *name, spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}]}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: *name
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: *name
    roleRef: {kind: ClusterRole, name: view, apiGroup: rbac.authorization.k8s.io}
    subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: web, namespace: NAMESPACE, apiGroup: ""}]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: NAMESPACE}
    webhooks:
      - name: a.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: {name: web, namespace: NAMESPACE}}
        rules: [{apiGroups: [none.example], apiVersions: [v1], operations: [CREATE], resources: [nothings]}]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.NAMESPACE.example}
    spec:
      group: NAMESPACE.example
      scope: Namespaced
      preserveUnknownFields: false
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, nullable: false}}}]
  - apiVersion: v1
    kind: Pod
    metadata: &more {name: more, namespace: NAMESPACE}
    spec:
      hostNetwork: true
      tolerations: [{key: a, operator: Exists}]
      serviceAccountName: more
      containers: &containers
        - name: a
          image: "registry.example:5000/a"
          ports: [{containerPort: 80}]
          resources: {limits: {cpu: 0.0005, memory: 1024Mi}}
          readinessProbe: {grpc: {port: 1}}
          lifecycle: {preStop: {httpGet: {port: 1}}}
      volumes: &volumes
        - {name: bare}
        - {name: claim, ephemeral: {volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}}
        - {name: iscsi, iscsi: {targetPortal: "127.0.0.1", iqn: "iqn.2026-01.example.a:b", lun: 0}}
        - {name: rbd, rbd: {monitors: [a], image: a}}
        - {name: azure, azureDisk: {diskName: a, diskURI: "https://a.example/a.vhd"}}
  - {apiVersion: v1, kind: PodTemplate, metadata: *more, template: &pods {metadata: {labels: {a: b}}, spec: {containers: *containers}}}
  - {apiVersion: v1, kind: ReplicationController, metadata: *more, spec: {template: *pods}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: *more, spec: {selector: {matchLabels: {a: b}}, template: *pods}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: *more
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: *containers, volumes: *volumes}}}
  - apiVersion: batch/v1
    kind: Job
    metadata: *more
    spec:
      completionMode: Indexed
      completions: 2
      backoffLimitPerIndex: 1
      podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}]}
      template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: *containers}}
  - {apiVersion: v1, kind: Service, metadata: *more, spec: {type: LoadBalancer, sessionAffinity: ClientIP, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: headless-two, namespace: NAMESPACE}, spec: {clusterIP: None}}
  - {apiVersion: v1, kind: Endpoints, metadata: *more, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 1}]}]}
  - {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: *more, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 1}]}
  - {apiVersion: v1, kind: LimitRange, metadata: *more, spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}}]}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: *more, spec: *claim}
  - {apiVersion: v1, kind: PersistentVolume, metadata: &global {name: more-NAMESPACE}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}
  - {apiVersion: v1, kind: Node, metadata: *global, spec: {unschedulable: false}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: *more, spec: {hard: {services.nodeports: 100}}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: *more
    spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}, behavior: {scaleDown: {stabilizationWindowSeconds: 1}}}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: *global, spec: {controller: a.example/a, parameters: {kind: A, name: a}}}
  - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: *more, spec: {rules: [{host: a.example}]}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: *global, provisioner: a.example/a}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: *global, spec: {}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: *global, spec: {drivers: [{name: a, nodeID: a}]}}
  - {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: *more, storageClassName: a, capacity: 1024Mi}
  - {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: *global, driverName: a, parameters: {a: b}}
  - {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: *global, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: *global, value: 1}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: *global, handler: a, overhead: {podFixed: {cpu: 0.25}}}
  - {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: *more}
  - {apiVersion: apps/v1, kind: ControllerRevision, metadata: *more, revision: 1, data: {a: b}}
  - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: *global, spec: {priorityLevelConfiguration: {name: none}}}
  - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: *global, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: *global, spec: {}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: *more, spec: &devices {devices: {requests: [{name: a, exactly: {deviceClassName: a}}, {name: b, firstAvailable: [{name: c, deviceClassName: a}]}]}}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: *more, spec: {spec: *devices}}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: *global
    spec:
      matchConstraints: &matching {resourceRules: [{apiGroups: [none.example], apiVersions: [v1], operations: [CREATE], resources: [nones]}]}
      validations: [{expression: "true"}]
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: *global, spec: {policyName: none, validationActions: [Warn], matchResources: *matching}}
