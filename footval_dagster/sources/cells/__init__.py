"""Numbers, money, dates and seasons as people type them. It imports no table library, so options parse at once."""
