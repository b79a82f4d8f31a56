"""What an admission webhook answers to an apply."""
