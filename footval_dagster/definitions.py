"""The code location that Dagster loads."""

from footval_dagster.defs.assemble import make_definitions
from footval_dagster.defs.resources import Workshop
from footval_dagster.pipeline.graph import footval_graph

defs = make_definitions(Workshop(footval_graph()))
