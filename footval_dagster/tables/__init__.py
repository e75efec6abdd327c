"""Every table's schema, declared once, and the vocabulary that the tables share."""
