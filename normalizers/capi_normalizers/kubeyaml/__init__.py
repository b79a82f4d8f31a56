"""YAML text, as kubectl reads it."""
