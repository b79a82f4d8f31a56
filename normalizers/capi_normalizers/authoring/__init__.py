"""Users' packs: loading, checking and testing them."""
