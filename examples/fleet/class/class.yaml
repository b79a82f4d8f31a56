apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: standard
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate, name: standard}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: standard}
    machineInfrastructure:
      templateRef: &machines {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: standard}
  workers:
    machineDeployments:
      - class: general
        bootstrap:
          templateRef: &joining {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: standard}
        infrastructure: {templateRef: *machines}
      - class: gpu
        bootstrap: {templateRef: *joining}
        infrastructure: {templateRef: *machines}
  variables:
    - name: instanceType
      required: false
      schema: {openAPIV3Schema: {type: string, default: t3.large}}
    - name: auditDays
      required: false
      schema: {openAPIV3Schema: {type: integer, minimum: 1}}
  patches:
    - name: general-size
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: AWSMachineTemplate
            matchResources: {machineDeploymentClass: {names: [general]}}
          jsonPatches:
            - {op: replace, path: /spec/template/spec/instanceType, valueFrom: {variable: instanceType}}
    - name: gpu-size
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: AWSMachineTemplate
            matchResources: {machineDeploymentClass: {names: [gpu]}}
          jsonPatches:
            - {op: replace, path: /spec/template/spec/instanceType, value: g5.xlarge}
    - name: audit
      enabledIf: "{{ if .auditDays }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: controlplane.cluster.x-k8s.io/v1beta2
            kind: KubeadmControlPlaneTemplate
            matchResources: {controlPlane: true}
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/-
              valueFrom: {template: '{name: audit-log-maxage, value: "{{ .auditDays }}"}'}
