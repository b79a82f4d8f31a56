# Generated from chart/templates/network-policy.yaml by `make docs`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: capi-diff-webhook
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: 9443, protocol: TCP}
  egress:
    - ports: # The API server, which some clusters give a DNS name.
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
        - {port: 8443, protocol: TCP}
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
