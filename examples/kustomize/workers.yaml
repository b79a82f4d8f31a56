apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: shop-md-0
  namespace: fleet
spec:
  clusterName: shop
  template:
    spec:
      clusterName: shop
      version: 1.33.1
      nodeDrainTimeout: 10m
