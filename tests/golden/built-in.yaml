# Built-in kinds that state as little as they can, so that the API server fills in every default.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: NAMESPACE}}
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
