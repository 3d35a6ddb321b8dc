"""Checks on a parsed tree."""
