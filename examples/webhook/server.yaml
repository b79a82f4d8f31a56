# Generated from chart/templates/server.yaml by `make docs`.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: capi-diff-webhook
---
apiVersion: v1
kind: Service
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  selector:
    app.kubernetes.io/name: capi-diff-webhook
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: capi-diff-webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/name: capi-diff-webhook
    spec:
      serviceAccountName: "webhook"
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: capi-diff-webhook
      containers:
        - name: webhook
          image: "capi-diff:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - webhook
            - --mode=apply
            - --host=0.0.0.0
            - --port=9443
            - --cert=/tls/tls.crt
            - --key=/tls/tls.key
          ports:
            - {name: https, containerPort: 9443}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            initialDelaySeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: {seconds: 5} # The Service goes on sending for a moment after a pod is told to stop.
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 50m
              memory: 256Mi
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: certificate, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: certificate, secret: {secretName: "webhook-certificate"}}
        - {name: tmp, emptyDir: {}}
