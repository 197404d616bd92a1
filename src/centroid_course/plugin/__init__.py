"""nbgrader's own commands and the formgrader's buttons, made to use this grader."""
