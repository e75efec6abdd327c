"""What a player adds in points and money."""
