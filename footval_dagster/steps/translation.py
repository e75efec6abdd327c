"""League translation."""

from footval_dagster.errors import NotEnoughData
from footval_dagster.steps.step import Inputs, Result, step
from footval_dagster.tables.published_value import LEAGUE_TRANSLATION
from footval_dagster.tables.wyscout import WYSCOUT_SEASONS


@step("value", writes=[LEAGUE_TRANSLATION], needs=[WYSCOUT_SEASONS], seasons=[WYSCOUT_SEASONS])
def translate_between_leagues(data: Inputs) -> Result:
    """How each key statistic carries from one league to another, from the players who had moved by then."""
    from footval_dagster.value import translation

    factors = translation.translate_leagues(data.read(WYSCOUT_SEASONS, translation.COLUMNS))
    if factors.empty:
        raise NotEnoughData(f"fewer than {translation.FEWEST_MOVES} regulars have moved between the loaded leagues")
    return Result({LEAGUE_TRANSLATION: factors.assign(season=data.season, as_of=data.as_of)})
