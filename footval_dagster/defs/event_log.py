"""Dagster's SQLite event log, with its connections kept open.

The stock class makes a new engine for every event, and so compiles the statement and syncs the disk each time.
With thousands of events in a build, that costs more than the demo's models do.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import Any, Self

import sqlalchemy
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engine = lru_cache(maxsize=8)(self._new_engine)
        self._has_table = lru_cache(super().has_table)
        self._one_writer = threading.Lock()
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @property
    def supports_partition_subset_in_asset_materialization_planned_events(self) -> bool:
        """One "planned" event for an asset's whole range, not one for each season."""
        return True

    def _new_engine(self, shard: str) -> sqlalchemy.Engine:
        with super().run_connection(shard):  # Creates the shard's tables.
            engine = sqlalchemy.create_engine(self.conn_string_for_shard(shard), connect_args={"timeout": 60})
        # With a write-ahead log, this can lose the last events to a power cut but can't corrupt the log.
        sqlalchemy.event.listen(
            engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=NORMAL")
        )
        return engine

    @contextmanager
    def run_connection(self, run_id: str | None = None) -> Iterator[sqlalchemy.Connection]:
        with self._one_writer, self._engine(str(run_id)).begin() as connection:
            yield connection

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self.run_connection(INDEX_SHARD_NAME)

    def has_table(self, table_name: str) -> bool:
        return self._has_table(table_name)

    def dispose(self) -> None:
        self._engine.cache_clear()
        super().dispose()
