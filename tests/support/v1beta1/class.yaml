# A class whose patches meet each thing that v1beta2 changes, with two Clusters that enable different ones.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevClusterTemplate
metadata: {name: harbor, namespace: fleet}
spec: {template: {spec: {backend: {inMemory: {}}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {name: harbor, namespace: fleet}
spec: {template: {spec: {backend: {inMemory: {vm: {provisioning: {startupDuration: 1s}}}}}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: harbor, namespace: fleet}
spec:
  template:
    spec:
      rolloutStrategy:
        rollingUpdate: {maxSurge: 1}
      kubeadmConfigSpec:
        clusterConfiguration:
          apiServer:
            extraArgs: {}
          controllerManager:
            extraArgs: {profiling: "false", bind-address: 0.0.0.0, v: "1"}
        initConfiguration:
          nodeRegistration:
            kubeletExtraArgs: &kubelet {provider-id: "dev://{{ instance_id }}"}
        joinConfiguration:
          nodeRegistration:
            kubeletExtraArgs: *kubelet
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: general, namespace: fleet}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: {v: "2", provider-id: "dev://{{ instance_id }}"}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: bare, namespace: fleet}
spec: {template: {spec: {}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: harbor, namespace: fleet}
spec:
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: harbor}
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: harbor}
    machineInfrastructure:
      ref: &machines {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: harbor}
  workers:
    machineDeployments:
      - class: general
        nodeDrainTimeout: 1m
        template: # what each group starts from
          bootstrap:
            ref: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: general}
          infrastructure: {ref: *machines}
      - class: bare
        template:
          bootstrap:
            ref: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: bare}
          infrastructure: {ref: *machines}
  variables:
    - {name: issuer, required: false, schema: {openAPIV3Schema: {type: string}}}
    - {name: audit, required: false, schema: {openAPIV3Schema: {type: boolean, default: false}}}
    - {name: logLevel, required: false, schema: {openAPIV3Schema: {type: string}}}
    - name: schedulerFlags
      required: false
      schema: {openAPIV3Schema: {type: object, additionalProperties: {type: string}}}
  patches:
    - name: oidc
      enabledIf: "{{ if .issuer }}true{{ end }}"
      definitions:
        - selector: &plane
            apiVersion: controlplane.cluster.x-k8s.io/v1beta1
            kind: KubeadmControlPlaneTemplate
            matchResources: {controlPlane: true}
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/certSANs
              value: [login.example.com]
    - name: audit
      enabledIf: "{{ .audit }}"
      definitions:
        - selector: *plane
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs
              valueFrom:
                template: |
                  profiling: "false"
                  # A week.
                  audit-log-maxage: "7"
                  audit-log-path: /var/log/{{ .builtin.cluster.topology.class }}.log
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/timeoutForControlPlane
              value: 8m
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/files
              value: [{path: /etc/audit.yaml, content: "rules: []", append: false}]
    - name: name
      definitions:
        - selector: *plane
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/controllerManager/extraArgs/cluster-name
              valueFrom: {variable: builtin.cluster.name}
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/clusterName
              valueFrom: {variable: builtin.cluster.name}
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
            kind: KubeadmConfigTemplate
            matchResources: {machineDeploymentClass: {names: [general]}}
          jsonPatches:
            - op: add
              path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels
              valueFrom: {template: "pool={{ .builtin.machineDeployment.topologyName }}"}
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
            kind: KubeadmConfigTemplate
            matchResources: {machineDeploymentClass: {names: ["*"]}}
          jsonPatches:
            - {op: add, path: /spec/template/spec/preKubeadmCommands, value: [swapoff -a]}
    - name: logLevel
      enabledIf: "{{ if .logLevel }}true{{ end }}"
      definitions:
        - selector: *plane
          jsonPatches:
            - op: replace
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/controllerManager/extraArgs/v
              valueFrom: {variable: logLevel}
            - op: remove
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/controllerManager/extraArgs/profiling
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/initConfiguration/nodeRegistration/kubeletExtraArgs/v
              valueFrom: {variable: logLevel}
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/joinConfiguration/nodeRegistration/kubeletExtraArgs/v
              valueFrom: {variable: logLevel}
    - name: scheduler
      enabledIf: "{{ if .schedulerFlags }}true{{ end }}"
      definitions:
        - selector: *plane
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/scheduler/extraArgs
              valueFrom: {variable: schedulerFlags}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: prod, namespace: fleet}
spec:
  clusterNetwork: {pods: {cidrBlocks: [10.40.0.0/16]}}
  topology:
    class: harbor
    version: v1.33.1
    controlPlane: {replicas: 3, nodeDrainTimeout: 5m}
    workers:
      machineDeployments:
        - {name: web, class: general, replicas: 2}
        - {name: jobs, class: bare, replicas: 1}
    variables:
      - {name: issuer, value: https://login.example.com}
      - {name: audit, value: true}
      - {name: logLevel, value: "4"}
      - {name: schedulerFlags, value: {v: "3", bind-address: 0.0.0.0}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: dev, namespace: fleet}
spec:
  clusterNetwork: {pods: {cidrBlocks: [10.41.0.0/16]}}
  topology:
    class: harbor
    version: v1.33.1
    controlPlane: {replicas: 1}
    workers:
      machineDeployments:
        - {name: web, class: general, replicas: 1}
