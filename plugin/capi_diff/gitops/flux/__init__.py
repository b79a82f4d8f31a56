"""Flux's hosts."""
