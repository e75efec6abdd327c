"""The likely fee of a paid permanent move."""
