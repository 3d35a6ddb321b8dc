"""Editing the comments of a lit test: its FileCheck patterns and its RUN lines."""
