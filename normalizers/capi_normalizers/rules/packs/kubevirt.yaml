format: 1
about: KubeVirt (CAPK). Sources are in kubernetes-sigs/cluster-api-provider-kubevirt v0.11.2. The contract rules cover its endpoint and machine template.
rules:
  - id: kubevirt/recorded-secrets
    type: filled
    kinds: ["infrastructure.cluster.x-k8s.io/{KubevirtCluster,KubevirtMachine}"]
    paths: ["spec.{sshKeys,infraClusterSecretRef}"]
    reason: CAPK records the Secret with a cluster's SSH keys, and gives a machine its cluster's access.
    source: controllers/kubevirtcluster_controller.go, kubevirtmachine_controller.go
    cases: [{at: spec.sshKeys, live: {dataSecretName: a}, noise: {}, real: {dataSecretName: b}}]
  - id: kubevirt/immutable-template
    type: impact
    effect: immutable
    kinds: ["infrastructure.cluster.x-k8s.io/{KubevirtMachineTemplate,KubevirtClusterTemplate}"]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: pkg/webhookhandler/validator.go, api/v1alpha1/kubevirtclustertemplate_types.go
    cases: [{at: spec.template.spec.virtualMachineBootstrapCheck.checkStrategy, live: ssh, real: none}]
