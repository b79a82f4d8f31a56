# Generated from chart/templates/registration.yaml by `make docs`.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # Webhooks run in the order of these names. This one must see Git's blank before a provider fills it anew.
  name: 0-capi-diff
  labels:
    app.kubernetes.io/name: capi-diff-webhook
  annotations:
    cert-manager.io/inject-ca-from: capi-diff/webhook
webhooks:
  - name: drift.capi-diff.example.com
    clientConfig:
      service:
        namespace: "capi-diff"
        name: "webhook"
        path: /mutate
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [UPDATE]
        apiGroups:
          - cluster.x-k8s.io
          - addons.cluster.x-k8s.io
          - bootstrap.cluster.x-k8s.io
          - controlplane.cluster.x-k8s.io
          - infrastructure.cluster.x-k8s.io
          - ipam.cluster.x-k8s.io
          - operator.cluster.x-k8s.io
          - runtime.cluster.x-k8s.io
        apiVersions: ["*"]
        resources: ["*"] # No subresource matches this.
    objectSelector: # The webhook's own objects can be repaired while it is down.
      matchExpressions:
        - {key: app.kubernetes.io/name, operator: NotIn, values: [capi-diff-webhook]}
    matchConditions:
      - name: only-appliers
        expression: >-
          has(request.options.fieldManager) && request.options.fieldManager in
          ["argocd-controller","argocd-application-controller","kustomize-controller","helm-controller","flux-operator","fleetagent","helm","Terraform","kubectl","kubectl-client-side-apply"]
