"""Runs student code in a confined process. Holds no answers, because student code can read it."""
