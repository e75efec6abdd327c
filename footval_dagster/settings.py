"""The user's settings.toml. Each feature declares its own section."""

import tomllib
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from footval_dagster.errors import BadInput


def read_settings(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadInput(path.name, str(error)) from error


class Section(BaseModel):
    """A `[section]` of settings.toml. Every field has a default and a description."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    section: ClassVar[str]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_settings(path).get(cls.section, {}))
        except ValidationError as error:
            causes = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise BadInput(path.name, f"[{cls.section}] {causes}") from error
