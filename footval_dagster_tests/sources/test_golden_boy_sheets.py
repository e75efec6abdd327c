import pytest

from footval_dagster.errors import BadInput
from footval_dagster.sources.golden_boy import JURIES, NOMINEES
from footval_dagster.sources.source import InputFile


@pytest.fixture
def sheet(tmp_path):
    def write(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding=encoding)
        return InputFile(tmp_path / name, name, **options)

    return write


def test_a_typed_jury_sheet_reads_like_a_clean_one(sheet):
    clean = sheet("a.csv", "year,rank,player\n2022,1,Émile Oak\n2022,2,Ben Ash\n")
    typed = sheet("b.csv", "The vote\n\nPlace;NAME;Year\n1; Émile Oak ;2022\n;;\n2;Ben Ash;2022\n", "cp1252")
    assert JURIES.recognises(typed) and not NOMINEES.recognises(typed)
    assert JURIES.read(typed)["rows"].equals(JURIES.read(clean)["rows"])


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("nominees 2022.csv", "Player\nBen Ash\n", {}),
        ("golden_boy_list.csv", "year,nominee\n2022,Ben Ash\n", {}),
        ("nominees.csv", "year,rank,player\n2022,1,Ben Ash\n", {}),
        ("nominees.csv", "name\nBen Ash\n", {"season": 2021}),
    ],
)
def test_nominees_take_their_year_from_a_column_the_name_or_the_season(sheet, name, text, options):
    file = sheet(name, text, **options)
    assert NOMINEES.recognises(file) and not JURIES.recognises(file)
    assert NOMINEES.read(file)["rows"][["year", "name"]].values.tolist() == [[2022, "Ben Ash"]]


@pytest.mark.parametrize(
    ("source", "name", "text", "message"),
    [
        (NOMINEES, "nominees.csv", "player\nBen Ash\n", "does not say the award's year"),
        (NOMINEES, "nominees 2022.csv", "Ben Ash\nÉmile Oak\n", "no column 'player'"),
        (JURIES, "golden_boy.csv", "year,player\n2022,Ben Ash\n", "no column 'rank'"),
        (JURIES, "vote.csv", "year,rank,player\n22,1,Ben Ash\n", "row 2: 'year'"),
        (JURIES, "vote.csv", "year,rank,player\n2022,1,Ben Ash\n2022,2,Ben Ash\n", "row 3: .*two places"),
    ],
)
def test_bad_sheets_name_the_cause(sheet, source, name, text, message):
    file = sheet(name, text)
    assert source.recognises(file)
    with pytest.raises(BadInput, match=message):
        source.read(file)


def test_a_lists_own_numbering_is_not_taken_for_transfermarkts_ids(sheet):
    assert NOMINEES.read(sheet("nominees 2022.csv", "ID,Player\n1,Ben Ash\n"))["rows"]["player_id"].isna().all()
