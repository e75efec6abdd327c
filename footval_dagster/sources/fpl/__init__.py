"""Fantasy Premier League: the public archive of past seasons, and the replies of the JSON API."""
