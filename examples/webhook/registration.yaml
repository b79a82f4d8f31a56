apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # Webhooks run in the order of these names. This one must see Git's blank before a provider fills it anew.
  name: 0-capi-diff
  annotations:
    cert-manager.io/inject-ca-from: capi-diff/webhook
webhooks:
  - name: drift.capi-diff.example.com
    clientConfig:
      service: {namespace: capi-diff, name: webhook, path: /mutate}
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 2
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
    matchConditions:
      - name: only-appliers
        expression: >-
          has(request.options.fieldManager) && request.options.fieldManager in [
          'argocd-controller', 'argocd-application-controller', 'kustomize-controller', 'helm-controller', 'helm',
          'kubectl', 'kubectl-client-side-apply', 'fleetagent', 'kapp']
