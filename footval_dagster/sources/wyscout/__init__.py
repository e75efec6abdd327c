"""Wyscout: season exports, per-match sheets and API replies."""
