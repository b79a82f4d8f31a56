"""Argo CD's hosts."""
