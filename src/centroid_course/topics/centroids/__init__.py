"""01_centroids."""
