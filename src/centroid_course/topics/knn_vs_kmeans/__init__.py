"""06_knn_vs_kmeans."""
