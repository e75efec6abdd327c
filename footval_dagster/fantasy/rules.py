"""The game's scoring and squad rules, season by season. The figures are in rules.toml."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from footval_dagster.settings import Section

ChipName = Literal["wildcard", "free_hit", "bench_boost", "triple_captain"]
CHIP_NAMES: tuple[ChipName, ...] = get_args(ChipName)
SQUAD_CHIPS = ("wildcard", "free_hit")
ByPosition = tuple[int, int, int, int]

_ONE_SEASON_ONLY = {"unlimited": (), "top_ups": ()}
_BUILT_IN = {
    int(season): changes
    for season, changes in tomllib.loads((files(__package__) / "rules.toml").read_text(encoding="utf-8")).items()
}


class Chip(NamedTuple):
    name: ChipName
    first: int
    last: int

    def covers(self, gameweek: int) -> bool:
        return self.first <= gameweek <= self.last


class Rules(BaseModel):
    """One season's rules. Money is in tenths of a million pounds."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    budget: int = Field(gt=0)
    squad: ByPosition
    fewest_starters: ByPosition
    most_starters: ByPosition
    starters: int = Field(ge=2)
    per_club: int = Field(ge=1)
    hit: int = Field(ge=0)
    most_free_transfers: int = Field(ge=1)
    chips_keep_transfers: bool
    rise_kept: float = Field(ge=0, le=1)
    chips: tuple[Chip, ...]
    unlimited: tuple[int, ...]
    """Gameweeks with free transfers without limit."""
    top_ups: tuple[int, ...]
    """Gameweeks for which everyone gets the most free transfers."""
    appearance: int
    hour: int
    goal: ByPosition
    assist: int
    clean_sheet: ByPosition
    two_conceded: ByPosition
    three_saves: int
    penalty_saved: int
    penalty_missed: int
    yellow_card: int
    red_card: int
    own_goal: int
    defensive_actions: ByPosition
    defensive_points: ByPosition

    def selling_price(self, paid: int, price: int) -> int:
        """A fall is borne in full; of a rise, a share is kept, rounded down."""
        return min(price, paid + int((price - paid) * self.rise_kept))

    def is_unlimited(self, gameweek: int) -> bool:
        return gameweek == 1 or gameweek in self.unlimited

    def hits(self, gameweek: int, free: int, transfers: int, chip: str | None) -> int:
        """How many of a week's transfers cost points."""
        return 0 if chip in SQUAD_CHIPS or self.is_unlimited(gameweek) else max(transfers - free, 0)

    def free_transfers_after(self, gameweek: int, free: int, transfers: int, chip: str | None) -> int:
        if gameweek + 1 in self.top_ups:
            return self.most_free_transfers
        if self.is_unlimited(gameweek):
            return 1
        if chip in SQUAD_CHIPS:
            return max(free, 1) if self.chips_keep_transfers else 1
        return min(max(free - transfers, 0) + 1, self.most_free_transfers)


def rules_for(season: int, own_changes: Mapping[int, Mapping[str, Any]] | None = None) -> Rules:
    """A season that no one lists has the rules of the last one before it."""
    own_changes = own_changes or {}
    first = min(_BUILT_IN)
    values: dict[str, Any] = dict(_BUILT_IN[first])
    for year in range(min(first, season), season + 1):
        values |= _ONE_SEASON_ONLY | _BUILT_IN.get(year, {}) | dict(own_changes.get(year, {}))
    return Rules.model_validate(values)


def without_chip(chips: tuple[Chip, ...], name: str | None, gameweek: int) -> tuple[Chip, ...]:
    """The chips left after playing one. Of two alike, the one that lapses first is spent."""
    usable = [chip for chip in chips if chip.name == name and chip.covers(gameweek)]
    if not usable:
        return chips
    spent = chips.index(min(usable, key=lambda chip: chip.last))
    return chips[:spent] + chips[spent + 1 :]


class FplSettings(Section):
    """Fantasy rules and forecasts."""

    section: ClassVar[str] = "fpl"

    rules: dict[int, dict[str, Any]] = Field(
        default={},
        description="Rule changes by season, such as `[fpl.rules.2026]` with `hit = 3`. They carry on.",
    )
    use_market: bool = Field(
        default=True,
        description="Read the coming gameweek's ownership and transfers, public at its deadline, as a sign of news.",
    )

    @model_validator(mode="after")
    def _rules_are_whole(self) -> Self:
        for season in self.rules:
            try:
                rules_for(season, self.rules)
            except ValidationError as error:
                first = error.errors()[0]
                raise ValueError(f"rules.{season}.{first['loc'][0]}: {first['msg']}") from error
        return self
