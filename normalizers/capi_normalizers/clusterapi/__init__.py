"""How Cluster API's objects relate to each other."""
