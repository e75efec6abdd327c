"""How the time left on a contract moves a fee. No file has past contracts, so this is a setting and not a fit."""

from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from footval_dagster.settings import Section

_Years = Annotated[float, Field(ge=0, le=20)]
_Factor = Annotated[float, Field(gt=0, le=10)]


class FeeSettings(Section):
    section = "fees"

    contract_factors: list[tuple[_Years, _Factor]] = Field(
        default=[(0.5, 0.5), (1.0, 0.8), (2.0, 1.15), (3.0, 1.25)],
        min_length=1,
        description="Pairs of years left and what the fee is multiplied by: joined by straight lines, flat beyond.",
    )

    def contract_factor(self, years_left: ArrayLike) -> np.ndarray:
        """The multiplier for each length of contract; 1 where the length is unknown."""
        years, factors = zip(*sorted(self.contract_factors), strict=True)
        left = np.asarray(years_left, dtype=float)
        return np.where(np.isnan(left), 1.0, np.interp(left, years, factors))
