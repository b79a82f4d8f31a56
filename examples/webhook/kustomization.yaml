# Installs the admission webhook: kubectl apply -k examples/webhook
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, access.yaml, certificate.yaml, network-policy.yaml, server.yaml, registration.yaml]
images:
  - name: capi-diff
    newName: registry.example.com/capi-diff # Set this to the image that you built.
    newTag: 0.3.0
