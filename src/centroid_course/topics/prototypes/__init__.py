"""05_prototypes."""
