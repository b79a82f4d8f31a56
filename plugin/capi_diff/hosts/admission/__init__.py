"""The admission webhook, through which Argo CD, Flux and kubectl see only real drift."""
