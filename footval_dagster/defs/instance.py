"""The Dagster instance that a home keeps, so that runs from the command line show in the UI."""

import os
import shutil
import socket

import dagster as dg
import psutil
import yaml

from footval_dagster.defs.event_log import PooledEventLog
from footval_dagster.store.files import write_whole
from footval_dagster.store.home import Home

POSTGRES_VARIABLE = "FOOTVAL_POSTGRES_URL"
_PROCESS_TAG = ".dagster/footval_process"


def _write_config(home: Home) -> None:
    config: dict[str, object] = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    }
    if os.environ.get(POSTGRES_VARIABLE):
        config["storage"] = {"postgres": {"postgres_url": {"env": POSTGRES_VARIABLE}}}
    else:
        folder = {"base_dir": str(home.dagster_folder / "history" / "runs")}
        config["event_log_storage"] = {
            "module": PooledEventLog.__module__,
            "class": PooledEventLog.__name__,
            "config": folder,
        }
    write_whole(home.dagster_folder / "dagster.yaml", yaml.safe_dump(config).encode())


def open_instance(home: Home) -> dg.DagsterInstance:
    # Two processes that create the databases together would trip over each other.
    with home.lock("dagster"):
        ready = home.dagster_folder / "ready"
        if not ready.exists():
            # Databases whose creation was cut short would never open again.
            for databases in ("history", "schedules"):
                shutil.rmtree(home.dagster_folder / databases, ignore_errors=True)
        _write_config(home)
        instance = dg.DagsterInstance.from_config(str(home.dagster_folder))
        # Each storage makes its database on first use.
        _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
        ready.touch()
    return instance


def process_tag() -> dict[str, str]:
    return {_PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"}


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A killed build can't report its own end, and would show as running for ever."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        pid, _, host = run.tags.get(_PROCESS_TAG, "").partition("@")
        if host == socket.gethostname() and not psutil.pid_exists(int(pid)):
            instance.report_run_failed(run, "Its process ended before it did. Nothing half-built was published.")
