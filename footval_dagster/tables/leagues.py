"""The leagues that footval knows by name. Any other still loads, under the name that it was given."""

import re
from typing import NamedTuple

from footval_dagster.tables.spelling import country_key, fold


class League(NamedTuple):
    name: str
    country: str
    tier: int | None
    """None for youth football."""
    league_id: str | None = None
    """Transfermarkt's."""
    also: str = ""
    """Other names, with commas between. Several countries may share one."""
    calendar_year: bool = False


_SPLIT_YEAR = [
    League("Premier League", "England", 1, "GB1", "EPL"),
    League("Championship", "England", 2, "GB2", "EFL Championship"),
    League("League One", "England", 3, "GB3"),
    League("League Two", "England", 4, "GB4"),
    League("La Liga", "Spain", 1, "ES1", "Primera División"),
    League("La Liga 2", "Spain", 2, "ES2", "Segunda División"),
    League("Bundesliga", "Germany", 1, "L1", "1. Bundesliga"),
    League("2. Bundesliga", "Germany", 2, "L2", "Bundesliga 2"),
    League("3. Liga", "Germany", 3, "L3"),
    League("Serie A", "Italy", 1, "IT1"),
    League("Serie B", "Italy", 2, "IT2"),
    League("Primavera 1", "Italy", None, "IJ1", "Campionato Primavera 1"),
    League("Ligue 1", "France", 1, "FR1"),
    League("Ligue 2", "France", 2, "FR2"),
    League("French National 1", "France", 3, "FR3", "National 1"),
    League("Eredivisie", "Netherlands", 1, "NL1"),
    League("Eerste Divisie", "Netherlands", 2, "NL2"),
    League("Primeira Liga", "Portugal", 1, "PO1", "Liga Portugal"),
    League("Portuguese Segunda Liga", "Portugal", 2, "PO2", "Segunda Liga, Liga Portugal 2"),
    League("Belgian Pro League", "Belgium", 1, "BE1", "Pro League, Jupiler Pro League, First Division A"),
    League("Belgian First Division B", "Belgium", 2, "BE2", "First Division B, Challenger Pro League"),
    League("Süper Lig", "Turkey", 1, "TR1"),
    League("Turkish 1. Lig", "Turkey", 2, "TR2", "1. Lig"),
    League("Russian Premier League", "Russia", 1, "RU1", "Premier League, Premier Liga"),
    League("Ukrainian Premier League", "Ukraine", 1, "UKR1", "Premier League, Premier Liga"),
    League("Greek Super League", "Greece", 1, "GR1", "Super League, Super League 1"),
    League("Scottish Premiership", "Scotland", 1, "SC1", "Premiership"),
    League("Scottish Championship", "Scotland", 2, "SC2", "Championship"),
    League("Superliga", "Denmark", 1, "DK1", "Superligaen, Danish Superliga"),
    League("Danish 1. Division", "Denmark", 2, "DK2", "1. Division, 1st Division"),
    League("Austrian Bundesliga", "Austria", 1, "A1", "Bundesliga"),
    League("Austrian 2. Liga", "Austria", 2, "A2", "2. Liga"),
    League("Swiss Super League", "Switzerland", 1, "C1", "Super League"),
    League("Swiss Challenge League", "Switzerland", 2, "C2", "Challenge League"),
    League("1. HNL", "Croatia", 1, "KR1", "HNL"),
    League("Czech Fortuna Liga", "Czech Republic", 1, "TS1", "Fortuna Liga, Chance Liga"),
    League("Ekstraklasa", "Poland", 1, "PL1"),
    League("Polish I Liga", "Poland", 2, "PL2", "I Liga"),
    League("Romanian Superliga", "Romania", 1, "RO1", "Superliga, Liga I, Liga 1"),
    League("Serbian Super Liga", "Serbia", 1, "SER1", "Super Liga"),
    League("Slovak Super Liga", "Slovakia", 1, "SLO1", "Super Liga"),
    League("Slovenian 1. SNL", "Slovenia", 1, "SL1", "1. SNL"),
    League("Bosnian Premier League", "Bosnia and Herzegovina", 1, "BOS1", "Premier League, Premijer Liga"),
    League("Bulgarian First League", "Bulgaria", 1, "BU1", "First League"),
    League("Cyprus 1. Division", "Cyprus", 1, "ZYP1", "1. Division"),
    League("NB I", "Hungary", 1, "UNG1"),
    League("Ligat ha'Al", "Israel", 1, "ISR1"),
    League("Saudi Pro League", "Saudi Arabia", 1, "SA1", "Pro League"),
    League("UAE Pro League", "United Arab Emirates", 1, "UAE1", "Pro League"),
    League("Qatari Stars League", "Qatar", 1, "QSL", "Stars League"),
    League("Egyptian Premier League", "Egypt", 1, "EGY1", "Premier League"),
    League("Botola Pro", "Morocco", 1, "MAR1"),
    League("Liga MX", "Mexico", 1, "MEX1"),
    League("A-League Men", "Australia", 1, "AUS1", "A-League"),
]
_CALENDAR_YEAR = [
    League("Allsvenskan", "Sweden", 1, "SE1"),
    League("Superettan", "Sweden", 2, "SE2"),
    League("Eliteserien", "Norway", 1, "NO1"),
    League("OBOS Ligaen", "Norway", 2, "NO2"),
    League("Veikkausliiga", "Finland", 1, "FI1"),
    League("Irish Premier Division", "Ireland", 1, "IR1", "Premier Division"),
    League("Brasileirão", "Brazil", 1, "BRA1", "Serie A"),
    League("Brazil Serie B", "Brazil", 2, "BRA2", "Serie B"),
    League("Argentina LPF", "Argentina", 1, "ARG1", "Liga Profesional, Liga Profesional de Fútbol"),
    League("Argentina Copa de la Liga", "Argentina", 1, None, "Copa de la Liga Profesional"),
    League("Chilean Primera División", "Chile", 1, None, "Primera División"),
    League("Uruguay Primera División", "Uruguay", 1, "URU1", "Primera División"),
    League("Colombian Primera A", "Colombia", 1, "COL1", "Primera A"),
    League("Ecuador Liga Pro", "Ecuador", 1, None, "Liga Pro"),
    League("Paraguay Division Profesional", "Paraguay", 1, None, "Division Profesional"),
    League("Peruvian Liga 1", "Peru", 1, None, "Liga 1, Primera División"),
    League("MLS", "United States", 1, "MLS1", "Major League Soccer"),
    League("USL Championship", "United States", 2, "USL"),
    League("Canadian Premier League", "Canada", 1, "CDN1", "Premier League"),
    League("J1", "Japan", 1, "JAP1", "J1 League"),
    League("J2", "Japan", 2, "JAP2", "J2 League"),
    League("K League 1", "South Korea", 1, "RSK1"),
    League("Chinese Super League", "China", 1, "CSL", "Super League"),
]
LEAGUES = {
    league.name: league for league in [*_SPLIT_YEAR, *(each._replace(calendar_year=True) for each in _CALENDAR_YEAR)]
}

_YOUTH = re.compile(r"\b(u ?(1\d|2[0-3])|sub ?(1\d|2[0-3])|youth|primavera|juniors?|juvenil|academy|reserves?)\b")


def _key(name: str) -> str:
    return fold(name).replace(" ", "")


def _names(league: League) -> set[str]:
    return {_key(name) for name in [league.name, league.league_id or "", *league.also.split(",")]} - {""}


_NAMES = {league: _names(league) for league in LEAGUES.values()}
_COUNTRIES = {country_key(league.country) for league in LEAGUES.values()}


def is_known_country(text: str) -> bool:
    return country_key(text) in _COUNTRIES


def is_youth(league: str) -> bool:
    return bool(_YOUTH.search(fold(league)))


def find_league(name: str, country: str | None = None) -> League | None:
    """The league of this name, which may begin with its country. A country alone stands for its first division.

    `country` settles a name that several countries use, such as Serie A.
    """
    words = fold(name).split()
    for cut in range(len(words), 0, -1):
        if is_known_country(home := " ".join(words[:cut])):
            there = [league for league in LEAGUES.values() if country_key(league.country) == country_key(home)]
            rest = "".join(words[cut:])
            return next((each for each in there if not rest or _NAMES[each] & {rest, _key(name)}), None)
    named = [league for league, names in _NAMES.items() if _key(name) in names]
    at_home = [league for league in named if country and country_key(league.country) == country_key(country)]
    by_that_name = [league for league in named if _key(league.name) == _key(name)]
    return next(iter(at_home or by_that_name or (named if len(named) == 1 else [])), None)
