"""footval: what a player is worth, will be worth, should be paid, and would add."""
