"""Other programs' protocols: what they pass in and expect back."""
