"""A student is graded on the questions that they were given, also after source/ has changed."""
