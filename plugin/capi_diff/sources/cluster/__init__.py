"""Reading a cluster through kubectl."""
