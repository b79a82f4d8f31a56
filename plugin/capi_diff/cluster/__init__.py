"""Reading a cluster through kubectl. Nothing here writes."""
