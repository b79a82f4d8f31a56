# A strategic merge patch for a kustomization that installs Argo CD. Set the image to the one that you built.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: capi-diff
          image: registry.example.com/capi-diff:0.3.0
          command: [/var/run/argocd/argocd-cmp-server]
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: var-files, mountPath: /var/run/argocd}
            - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
            - {name: capi-diff-tmp, mountPath: /tmp}
      volumes:
        - {name: capi-diff-tmp, emptyDir: {}}
