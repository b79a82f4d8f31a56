version: 1
paths: [argocd] # Or [flux]. Both deliver the same class and clusters.
follow: true
repositories: # Needed only where the URL is no Git remote of the checkout.
  https://git.example.com/platform/fleet.git: .
fail-on: [delete, immutable]
