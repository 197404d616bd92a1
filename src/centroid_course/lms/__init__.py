"""Canvas, Moodle and Gradescope: their downloads in, and marks and feedback out."""
