"""Which rows are the same player, club or league."""
