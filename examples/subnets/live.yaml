apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: shop
  namespace: fleet
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta2","kind":"AWSCluster","metadata":{"name":"shop","namespace":"fleet"},"spec":{"network":{"subnets":[{"id":"subnet-a1","isIpv6":false,"tags":{"team":"payments"}},{"id":"subnet-b1"}]},"region":"eu-central-1"}}'
spec:
  network:
    subnets:
    - id: subnet-a1
      cidrBlock: 10.0.1.0/24
      routeTableId: rtb-a1
      tags:
        team: payments
    - id: subnet-b1
      cidrBlock: 10.0.2.0/24
      routeTableId: rtb-b1
  region: eu-central-1
