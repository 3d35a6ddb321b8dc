"""Writes and mends a test's CHECK lines from the real output.

It runs nothing itself, and matches no pattern: it is handed a way to ask FileCheck, and goes by the answers.
"""
