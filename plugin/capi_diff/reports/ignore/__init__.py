"""The narrowest host configuration that silences what is explained."""
