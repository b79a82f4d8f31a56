apiVersion: apps/v1
kind: Deployment
metadata: {name: webhook, namespace: capi-diff}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: capi-diff-webhook}
  template:
    metadata:
      labels: {app.kubernetes.io/name: capi-diff-webhook}
    spec:
      serviceAccountName: webhook
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: capi-diff-webhook}
      containers:
        - name: webhook
          image: capi-diff
          args: [webhook, --mode=dry-run, --host=0.0.0.0, --port=9443, --cert=/tls/tls.crt, --key=/tls/tls.key]
          ports:
            - {name: https, containerPort: 9443}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 10
          lifecycle:
            preStop:
              sleep: {seconds: 5} # The Service goes on sending for a moment after a pod is told to stop.
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: certificate, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: certificate, secret: {secretName: webhook-certificate}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: capi-diff}
spec:
  selector: {app.kubernetes.io/name: capi-diff-webhook}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: webhook, namespace: capi-diff}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: capi-diff-webhook}
