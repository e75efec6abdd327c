"""Assembles the definitions, for the code location, the command and tests alike."""

import dagster as dg

from footval_dagster.defs.assets import INBOX, keys_of, step_assets
from footval_dagster.defs.automation import BUILD_JOB, inbox_sensor
from footval_dagster.defs.executors import build_executor
from footval_dagster.defs.resources import Workshop


def make_definitions(workshop: Workshop) -> dg.Definitions:
    graph = workshop.graph
    inbox = dg.AssetSpec(INBOX, description="The user's files, as given.", group_name="inbox")
    return dg.Definitions(
        assets=[inbox, *(step_assets(graph, step) for step in graph.steps)],
        jobs=[dg.define_asset_job(BUILD_JOB, keys_of(graph.steps), description="Rebuilds what is stale.")],
        sensors=[inbox_sensor(workshop)],
        resources={"workshop": dg.ResourceDefinition.hardcoded_resource(workshop)},
        executor=build_executor(workshop),
    )
