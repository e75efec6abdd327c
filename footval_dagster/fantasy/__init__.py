"""Fantasy Premier League forecasts and plans."""
