"""The home folder: its inbox, Parquet tables and SQL."""
