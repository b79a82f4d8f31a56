# A cluster without a class, as people write it.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: mill, namespace: plain}
spec:
  paused: false
  clusterNetwork:
    pods: {cidrBlocks: [10.40.0.0/16]}
  controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: mill-control}
  infrastructureRef:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    kind: DevCluster
    name: mill
    namespace: plain
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevCluster
metadata: {name: mill, namespace: plain}
spec: {backend: {inMemory: {}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: mill, namespace: plain}
spec: {template: {spec: {backend: {inMemory: {vm: {provisioning: {startupDuration: 1s}}}}}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: mill-control, namespace: plain}
spec:
  replicas: 3
  version: v1.33.1
  rolloutStrategy: # one at a time
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1}
  remediationStrategy: {maxRetry: 3, retryPeriod: 0s}
  machineTemplate:
    nodeDrainTimeout: 10m # databases are slow to move
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: DevMachineTemplate
      name: mill
  kubeadmConfigSpec:
    # From the days of kubeadm 1.18.
    useExperimentalRetryJoin: true
    clusterConfiguration:
      clusterName: mill
      apiServer:
        timeoutForControlPlane: 20m
        extraArgs:
          # The auditors asked for this.
          profiling: "false"
          audit-log-maxage: '14' # days
        extraVolumes:
          - {name: audit, hostPath: /var/log/audit, mountPath: /var/log/audit, readOnly: false}
      scheduler: {extraArgs: {}}
    files:
      - path: /etc/motd
        append: false
        content: |
          # Not a comment.
          Mill control plane
    initConfiguration:
      nodeRegistration: &node
        taints: []
        kubeletExtraArgs: &kubelet
          v: "2"
          max-pods: "110"
    joinConfiguration:
      discovery: {timeout: 5m}
      nodeRegistration: *node
    preKubeadmCommands: []
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: mill-web, namespace: plain}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: {v: "2", max-pods: "110"}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: mill-web, namespace: plain}
spec:
  clusterName: mill
  replicas: 2
  minReadySeconds: 1
  revisionHistoryLimit: 3
  selector:
    matchLabels: null
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      deletePolicy: Oldest # the newest have warm caches
  template:
    spec:
      clusterName: mill
      version: v1.33.1
      failureDomain: ""
      nodeDrainTimeout: 90s
      bootstrap:
        configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: mill-web}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: mill}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: mill-web, namespace: plain}
spec:
  clusterName: mill
  selector: {matchLabels: {cluster.x-k8s.io/deployment-name: mill-web}}
  maxUnhealthy: 40%
  unhealthyConditions:
    - type: Ready
      status: Unknown
      timeout: 15m
# The end.
