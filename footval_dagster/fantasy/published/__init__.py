"""The method of "Modelling Fantasy Football Points Scored 19-20 Season", as published."""
