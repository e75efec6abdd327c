"""What the user's corrections say about one source's players, clubs and leagues."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from footval_dagster.tables.spelling import fold


@dataclass
class Decisions:
    """By source_player_id."""

    settled: dict[Any, int | None] = field(default_factory=dict)
    """Who he is, or None if he must stay unlinked."""
    rejected: set[tuple[Any, int]] = field(default_factory=set)
    unclear: list[str] = field(default_factory=list)
    """Names that fit several people, so that their corrections could not be applied."""

    @property
    def people(self) -> set[Any]:
        """Everyone of whom a correction speaks."""
        return self.settled.keys() | {person for person, _ in self.rejected}

    def add(self, person: Any, player_id: int | None, accept: bool) -> None:
        if accept or player_id is None:
            self.settled[person] = player_id if accept else None
            return
        self.rejected.add((person, player_id))
        if self.settled.get(person) == player_id:
            del self.settled[person]


def _about(corrections: pd.DataFrame | None, source: str) -> list[dict[str, Any]]:
    """This source's corrections, each without its blanks."""
    records = [] if corrections is None or corrections.empty else corrections.to_dict("records")
    filled = [{name: value for name, value in record.items() if pd.notna(value)} for record in records]
    return [record for record in filled if fold(record.get("source", source)) == fold(source)]


def _directory(people: pd.DataFrame, with_names: bool) -> dict[tuple[str, ...], set[Any]]:
    """People by every way in which a correction may name them: id, name, or name and team."""
    found: dict[tuple[str, ...], set[Any]] = defaultdict(set)
    persons = people["source_player_id"].tolist()
    for person, given in zip(persons, people.get("given_id", people["source_player_id"]).tolist(), strict=True):
        found["id", str(given)].add(person)
    if with_names:
        columns = people.reindex(columns=["team", "name", "full_name"]).astype("str").fillna("")
        for person, (team, *names) in zip(persons, columns.itertuples(index=False), strict=True):
            for name in filter(None, map(fold, names)):
                found["name", name, ""].add(person)
                found["name", name, fold(team)].add(person)
    return found


def player_decisions(people: pd.DataFrame, corrections: pd.DataFrame | None, source: str) -> Decisions:
    """A later correction overrules an earlier one."""
    about = [record for record in _about(corrections, source) if record.keys() & {"source_player_id", "source_name"}]
    decisions = Decisions()
    if not about:
        return decisions
    directory = _directory(people, with_names=any("source_player_id" not in record for record in about))
    for record in about:
        if "source_player_id" in record:
            meant = directory["id", record["source_player_id"]]
        else:
            meant = directory["name", fold(record["source_name"]), fold(record.get("team", ""))]
            if len(meant) > 1:
                decisions.unclear.append(record["source_name"])
                continue
        for person in meant:
            decisions.add(person, record.get("player_id"), record["decision"] == "accept")
    return decisions


def named_decisions(corrections: pd.DataFrame | None, source: str, name: str, target: str) -> dict[str, Any]:
    """Folded club or league names with the id that the user gave each, or None where he refused any link."""
    decided = {}
    for record in _about(corrections, source):
        # A row that names a team mentions its league only in passing.
        subject = next((key for key in ("source_player_id", "source_name", "team", "league") if key in record), None)
        if subject == name and (target in record or record["decision"] == "reject"):
            decided[fold(record[name])] = record[target] if record["decision"] == "accept" else None
    return decided
