"""Splits, scores, ranges and plots that all models share."""
