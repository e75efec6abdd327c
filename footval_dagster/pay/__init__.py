"""What a player should be paid."""
