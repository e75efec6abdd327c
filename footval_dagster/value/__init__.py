"""What a player is worth and will be worth."""
