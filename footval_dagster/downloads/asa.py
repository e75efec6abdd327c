"""American Soccer Analysis's API: players, teams, goals added and MLS salaries."""

from typing import Any

from footval_dagster import limits
from footval_dagster.downloads.client import Client, DownloadFailed
from footval_dagster.downloads.landing import FINAL, Landing
from footval_dagster.downloads.settings import Downloads

_FIRST_SEASON = 2013
_SMALLEST_FULL_PAGE = 1000
_SPLIT = {"split_by_seasons": "true", "split_by_teams": "true"}


def asa(landing: Landing, settings: Downloads) -> None:
    for league in settings.asa_leagues:
        for listing in ("players", "teams"):
            _pull(landing, f"{league}/{listing}", {}, f"asa/{league}/{listing}.json", None)
        endpoints = {"players/goals-added": _SPLIT, "goalkeepers/goals-added": _SPLIT}
        if league == "mls":
            endpoints["players/salaries"] = {}
        for season in range(max(settings.first_season, _FIRST_SEASON), landing.today.year + 1):
            version = FINAL if season < landing.today.year else None
            for endpoint, query in endpoints.items():
                name = f"asa/{league}/{season}/{endpoint.replace('/', '-')}.json"
                _pull(landing, f"{league}/{endpoint}", {"season_name": season, **query}, name, version)


def _pull(landing: Landing, path: str, query: dict[str, Any], name: str, version: str | None) -> None:
    if not landing.is_current(name, version) and (records := _all_pages(landing.client, path, query)):
        landing.put_json(name, records, version)


def _all_pages(client: Client, path: str, query: dict[str, Any]) -> list[Any]:
    """The page size is not promised, so any page that may be full is followed by a request for more."""
    records: list[Any] = []
    for _ in range(limits.MAX_PAGES):
        page = client.json(path, query | ({"offset": len(records)} if records else {}))
        if not isinstance(page, list):
            raise DownloadFailed(f"{path} did not answer with a list of records.")
        if records and page == records[-len(page) :]:
            raise DownloadFailed(f"{path} sent the same page twice, so its list can't be known to be whole.")
        records += page
        if len(page) < _SMALLEST_FULL_PAGE:
            return records
    raise DownloadFailed(f"{path} has more pages than the limit of {limits.MAX_PAGES:,}.")
