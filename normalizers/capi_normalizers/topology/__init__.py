"""What Cluster API's topology controller makes of a Cluster and its ClusterClass."""
