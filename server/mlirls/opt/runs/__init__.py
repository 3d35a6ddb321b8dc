"""Runs a lit test: with the lit of its project, or by starting the programs of its RUN lines with no shell."""
