"""What each step has to do, and which of it is stale. The command, the sensor and the assets all ask here."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property

from footval_dagster.pipeline.builtin_steps import JOINED
from footval_dagster.pipeline.graph import Graph
from footval_dagster.pipeline.inputs import Task, season_of
from footval_dagster.pipeline.intake import Intake, Parsed, Taken
from footval_dagster.steps.step import Step
from footval_dagster.store.files import digest
from footval_dagster.store.home import Home
from footval_dagster.store.manifest import (
    WHOLE,
    StepRecord,
    StoredFile,
    files_of,
    new_record,
    read_published,
    read_staged,
)
from footval_dagster.tables.seasons import FIRST_SEASON, estimate_date, season_known_in, season_label
from footval_dagster.tables.table import Table

SeasonRange = tuple[int, int]


class Planner:
    """The view of one run: its own steps as staged, all others as published."""

    def __init__(
        self,
        home: Home,
        graph: Graph,
        selected: Sequence[Step],
        seasons: SeasonRange | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.home, self.graph, self.seasons, self.progress = home, graph, seasons, progress
        self.selected = [step for step in graph.steps if step in selected]
        self.intake = Intake(home, graph)
        self.refresh()

    def refresh(self) -> None:
        self.published = read_published(self.home)["steps"]
        staged = read_staged(self.home)
        self.records = self.published | {s.name: staged[s.name] for s in self.selected if s.name in staged}

    def record(self, step: Step) -> StepRecord:
        return self.records.get(step.name) or new_record()

    @cached_property
    def inbox(self) -> list[Taken]:
        return self.intake.take_inbox(self.progress)

    @cached_property
    def inbox_seasons(self) -> set[int]:
        return {season for taken in self.inbox for member in taken.members for season in member.seasons}

    def source_files(self, step: Step) -> list[tuple[Taken, Parsed]]:
        if not (source := self.graph.source_of.get(step)):
            return []
        return [(t, m) for t in self.inbox for m in t.members if m.source == source.name and not m.problem]

    def input_files(self, step: Step) -> dict[str, list[int]]:
        return {digest(taken.key, member.given_as): member.seasons for taken, member in self.source_files(step)}

    def files(self, table: Table) -> dict[str, StoredFile]:
        return files_of(self.records.get(self.graph.writer(table).name), table.name)

    def tasks(self, step: Step) -> list[Task]:
        """Every call that a full build of this step makes."""
        stored = {table.name: self.files(table) for table in step.reads}
        dates = [f["newest"] for table in self.graph.clocks.get(step, []) for f in self.files(table).values()]
        clock = max((date.fromisoformat(day) for day in dates if day), default=None)
        seasons = sorted(
            {
                season
                for t in step.seasons
                for name, f in stored[t.name].items()
                if f["rows"] and (season := season_of(name))
            }
        )
        newest = season_known_in(clock) if clock else max(seasons, default=season_known_in(date.today()))
        basis = [
            self.graph.code_of(step),
            [section.load(self.home.settings_path).model_dump() for section in step.settings],
            sorted(self.input_files(step)),
        ]

        def task(partition: str, season: int, as_of: date, is_newest: bool, skip: str | None = None) -> Task:
            files = {t.name: self._visible(step, t, stored[t.name], partition, as_of) for t in step.reads}
            lacking = [table for table in step.needs if not any(f["rows"] for f in files[table.name].values())]
            skip = skip or (self._lack(lacking[:1]) if lacking else None)
            dating = (as_of, is_newest) if step.dated and (clock or step.seasons) else None
            key = digest(basis, skip, dating, {name: [f["file"] for f in by.values()] for name, by in files.items()})
            return Task(partition, season, as_of, is_newest, files, key, skip)

        if not seasons:
            return [
                task(WHOLE, newest, clock or date.today(), True, self._lack(step.seasons) if step.seasons else None)
            ]
        found = []
        for season in seasons:
            as_of = min(estimate_date(season), clock or date.max)
            late = f"the newest dated data ({clock}) lies before {season_label(season)}" if season > newest else None
            found.append(task(str(season), season, as_of, season == newest, late))
            for day in self.home.snapshot_dates if step.snapshots else []:
                if season_known_in(day) == season and day != as_of:
                    found.append(task(f"{season}@{day}", season, day, season == newest and day >= as_of, late))
        return found

    def _visible(
        self, step: Step, table: Table, files: dict[str, StoredFile], partition: str, as_of: date
    ) -> dict[str, StoredFile]:
        if step.group == JOINED:
            return files
        regular = {name: stored for name, stored in files.items() if "@" not in name}
        if (season := season_of(partition)) is None:
            hidden = str(season_known_in(as_of)) if step.past_only else None
            return {name: stored for name, stored in regular.items() if name != hidden}
        first = -math.inf if step.history is None else season - step.history
        visible = {name: f for name, f in regular.items() if name == WHOLE or first <= int(name) <= season}
        if "@" in partition:
            # A snapshot must not see the estimates made at its season's end.
            made = self.record(self.graph.writer(table))["partitions"].get(str(season))
            if made and made["as_of"] and made["as_of"] > as_of.isoformat():
                visible.pop(str(season), None)
            if partition in files:
                visible[str(season)] = files[partition]
        return visible

    def _lack(self, tables: Sequence[Table]) -> str:
        """Why tables are empty, traced back to the files that would fill them."""
        reasons = [
            partition["skipped"]
            for table in tables
            for partition in self.record(self.graph.writer(table))["partitions"].values()
            if partition["skipped"]
        ]
        if reasons:
            return reasons[-1]
        return f"there are no rows in {' or '.join(table.name for table in tables)}"

    def to_do(self, step: Step) -> tuple[list[Task], set[str]]:
        """The stale tasks that this run should do, and the partitions that no longer exist."""
        tasks, done = self.tasks(step), self.record(step)["partitions"]
        first, last = -math.inf, math.inf
        if self.seasons:
            back, ahead = self._reach[step]
            first, last = self.seasons[0] - back, self.seasons[1] + ahead
        stale = [
            task
            for task in tasks
            if (task.partition == WHOLE or first <= task.season <= last) and not self._is_done(step, task)
        ]
        return stale, done.keys() - {task.partition for task in tasks}

    def _is_done(self, step: Step, task: Task) -> bool:
        done = self.record(step)["partitions"].get(task.partition)
        if not done or done["key"] != task.key:
            return False
        return all(
            (self.home.tables_folder / f["file"]).exists() for by in done["tables"].values() for f in by.values()
        )

    @cached_property
    def _reach(self) -> dict[Step, tuple[float, float]]:
        """How far outside a season range each step must be built, for the range to equal a full build's."""
        reach: dict[Step, tuple[float, float]] = dict.fromkeys(self.graph.steps, (0, 0))
        feeds_seasons: set[Step] = set()
        for step in reversed(self.selected):
            if not step.seasons and step not in feeds_seasons:
                continue
            back, ahead = reach[step] if step.seasons else (math.inf, math.inf)
            back += math.inf if step.history is None else step.history
            for parent in self.graph.parents[step]:
                feeds_seasons.add(parent)
                reach[parent] = (max(reach[parent][0], back), max(reach[parent][1], ahead))
        return reach

    def stale(self) -> dict[Step, set[int]]:
        """The steps that a run has to visit, each with the seasons that seem to be affected."""
        found: dict[Step, set[int]] = {}
        for step in self.selected:
            tasks, gone = self.to_do(step)
            record, shown = self.record(step), self.published.get(step.name)
            unpublished = shown is None or record["partitions"] != shown["partitions"] or record["failure"]
            inherited = [found[parent] for parent in self.graph.parents[step] if parent in found]
            if not (tasks or gone or unpublished or inherited):
                continue
            seasons = {task.season for task in tasks if task.partition != WHOLE}.union(*inherited)
            if step in self.graph.source_of:
                now, before = self.input_files(step), record["input_files"]
                changed = [(now | before)[name] for name in now.keys() ^ before.keys()] or list(now.values())
                seasons = seasons.union(*(file_seasons or self.inbox_seasons for file_seasons in changed))
            found[step] = seasons if seasons or inherited or step in self.graph.source_of else self.inbox_seasons
        return found

    def season_range(self, stale: dict[Step, set[int]]) -> SeasonRange:
        """The seasons that a run for these steps is filed under. A change reaches every later season."""
        if self.seasons:
            return self.seasons
        current = season_known_in(date.today())
        spanned = [season for season in self.inbox_seasons if season <= current]
        last = max([*spanned, FIRST_SEASON]) if spanned else current
        first = min((season for seasons in stale.values() for season in seasons), default=last)
        return min(max(first, FIRST_SEASON), last), last

    def unharmed(self) -> list[Step]:
        """The selected steps of the groups that draw on no failed step."""
        failed = {step for step in self.selected if self.record(step)["failure"]}
        harmed = {step.group for step in self.selected if step.group != JOINED and self.graph.upstream([step]) & failed}
        groups = {step.group for step in self.selected} - harmed - {JOINED}
        return [step for step in self.graph.select(groups) if step in self.selected] if groups else []
