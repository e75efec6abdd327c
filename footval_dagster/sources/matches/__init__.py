"""Providers of matches, results and club ratings, other than Transfermarkt."""
