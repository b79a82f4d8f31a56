"""The output formats. Each renders the one Report, and none sees a secret that `redact` would mask."""
