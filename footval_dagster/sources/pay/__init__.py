"""Wages, goals added and box scores: one module per provider."""
