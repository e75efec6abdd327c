"""Fantasy Premier League: rules, forecasts, the planner and the replay."""
