"""Edits to manifests, made in their own text."""
