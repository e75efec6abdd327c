"""Transfermarkt's public tables, in every layout that they circulate in."""
