"""What a course stores: facts that never change, the editions that were handed out, and the results of grading."""
