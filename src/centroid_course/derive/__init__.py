"""Step two: each student's standing follows from the facts. Nothing here writes, or reads what publishing wrote."""
