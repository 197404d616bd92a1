"""The instructor's side: references, hidden tests, grading and feedback. Student code cannot read it."""
