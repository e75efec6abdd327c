"""The `[pay]` section of settings.toml."""

from typing import Annotated

from pydantic import Field, StringConstraints

from footval_dagster.settings import Section

Currency = Annotated[str, StringConstraints(to_upper=True, pattern="^[A-Za-z]{3}$")]


class PaySettings(Section):
    """Exchange rates, and the one figure that the published pay model leaves open."""

    section = "pay"

    eur_rates: dict[Currency, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = Field(
        default={},
        description="Euros to one unit of another currency, such as {USD = 0.92}. Without a rate, amounts in that "
        "currency are kept apart. Pounds otherwise take the season's rate in FBref's wage table.",
    )
    very_high_probability: float = Field(
        default=0.8,
        gt=0,
        le=1,
        description="The published method raises a high salary group's pay for players this likely to be in it.",
    )
