"""03_kmeans."""
