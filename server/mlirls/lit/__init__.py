"""Lit tests: their RUN lines, their FileCheck directives and their expectations. Nothing here runs a program."""
