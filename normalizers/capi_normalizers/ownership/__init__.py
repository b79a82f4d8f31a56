"""Who writes an object: field managers, and the marks of GitOps tools."""
