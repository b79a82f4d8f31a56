"""What Argo CD and Flux deliver from a repository."""
