"""02_distances."""
