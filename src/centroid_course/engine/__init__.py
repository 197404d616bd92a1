"""From a submission's files to its result: one function of plain data, with no database and no nbgrader."""
