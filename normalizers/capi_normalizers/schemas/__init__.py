"""What CRDs and Go types say about a kind."""
