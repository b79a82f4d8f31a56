apiVersion: v1
kind: Namespace
metadata:
  name: capi-diff
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: nightly, namespace: capi-diff}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: capi-diff}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: capi-diff}
subjects:
  - {kind: ServiceAccount, name: nightly, namespace: capi-diff}
---
# The Job fails when there is drift, so alert on failed Jobs. Its log holds the report.
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: capi-diff}
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: nightly
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: diff
              image: capi-diff
              env:
                - {name: REPOSITORY, value: "https://git.example.com/platform/fleet.git"} # Set this to yours.
                - {name: FOLDER, value: clusters}
              command:
                - sh
                - -ec
                - |
                  git clone --quiet --depth 1 -- "$REPOSITORY" "$HOME/fleet"
                  cd "$HOME/fleet"
                  capi-diff diff --fail-on any "$FOLDER"
              securityContext:
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: tmp, emptyDir: {}}
