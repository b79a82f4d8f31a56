apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: self-signed, namespace: capi-diff}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: webhook, namespace: capi-diff}
spec:
  secretName: webhook-certificate
  dnsNames: [webhook.capi-diff.svc]
  issuerRef: {kind: Issuer, name: self-signed}
