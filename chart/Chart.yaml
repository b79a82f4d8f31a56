apiVersion: v2
name: capi-diff
description: An admission webhook through which Argo CD and Flux see only real drift in Cluster API objects, and a monitor of it.
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0" # An older server may drop matchConditions, and controllers would then wait for the webhook.
keywords: [cluster-api, gitops, drift]
