"""Pulls public sources and APIs into the inbox."""
