"""Finding secrets by their place, their name, their shape and their origin, and masking them."""

MASK = "***"
Span = tuple[int, int]
"""Where a secret starts and ends in a text."""
