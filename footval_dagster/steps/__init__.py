"""Thin declarations of which function makes which table from which."""
