apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: shop
  namespace: fleet
spec:
  network:
    subnets:
    - id: subnet-a1
      isIpv6: false
      tags:
        team: search
    - id: subnet-b1
  region: eu-central-1
