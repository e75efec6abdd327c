"""The Dagster face of the pipeline; with definitions.py, the only code that imports Dagster."""
