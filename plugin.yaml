# The Argo CD Config Management Plugin. It has no `discover`, so it serves only Applications that name it.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: capi-diff
spec:
  generate:
    command: [capi-diff]
    args: [argocd, generate]
  parameters:
    static:
      - name: release-name
        title: Helm release name
        tooltip: Default is the Application's name.
      - name: namespace
        title: Helm namespace
        tooltip: Default is the destination namespace.
      - name: values
        title: Helm values
        tooltip: YAML that wins over the value files.
      - name: value-files
        title: Helm value files
        collectionType: array
      - name: recurse
        title: Read subfolders of a plain folder
        itemType: boolean
        tooltip: Default is true.
      - name: include
        title: Files of a plain folder to read, as a pattern
      - name: exclude
        title: Files of a plain folder to leave out, as a pattern
      - name: enable
        title: Opt-in rewrites, by rule id
        collectionType: array
