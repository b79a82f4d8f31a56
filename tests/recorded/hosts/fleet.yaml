c/cluster.yaml:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata: {name: shop, namespace: fleet}
  spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevCluster, name: shop}}
c/infra.yaml:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevCluster
  metadata: {name: shop, namespace: fleet}
  spec: {backend: {inMemory: {}}}
c/small.yaml:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: DevMachineTemplate
  metadata: {name: small, namespace: fleet}
  spec: {template: {spec: {backend: {inMemory: {}}}}}
c/web.yaml:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata: {name: web, namespace: fleet}
  spec: {clusterName: shop, replicas: 2, selector: {matchLabels: {pool: web}}, template: {metadata: {labels: {pool: web}}, spec: {clusterName: shop, version: v1.33.1, bootstrap: {dataSecretName: boot}, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: small}}}}
c/note.yaml:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: note, namespace: fleet}
  data: {text: a}
d/other.yaml:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: other, namespace: fleet}
  data: {text: a}
hosts/list.yaml:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: list, namespace: fleet-hosts}
  data: {text: a}
