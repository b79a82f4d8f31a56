# Reports drift every night, the hand edits that no host can see included: kubectl apply -k examples/nightly
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [clusterrole.yaml, job.yaml]
images:
  - name: capi-diff
    newName: registry.example.com/capi-diff # Set this to the image that you built.
    newTag: 0.3.0
