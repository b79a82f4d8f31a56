"""A change between two revisions: which sources it concerns, what their hosts do, and an account of each file."""
