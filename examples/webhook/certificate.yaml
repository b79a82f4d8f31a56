# Generated from chart/templates/certificate.yaml by `make docs`.
# A long-lived authority signs the serving certificate, so that the API server trusts both sides of a renewal.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: webhook-authority
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  isCA: true
  commonName: capi-diff
  duration: 87600h0m0s
  secretName: webhook-authority
  issuerRef: {kind: Issuer, name: webhook-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: "webhook"
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  secretName: webhook-certificate
  dnsNames: [webhook.capi-diff.svc]
  issuerRef:
    kind: Issuer
    name: webhook-authority
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: webhook-self-signed
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: webhook-authority
  namespace: "capi-diff"
  labels:
    app.kubernetes.io/name: capi-diff-webhook
spec:
  ca: {secretName: webhook-authority}
