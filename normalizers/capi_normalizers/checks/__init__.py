"""Why manifests can never converge: drift that no sync will cure."""
