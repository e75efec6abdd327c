import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_reference_pages_match_the_declarations():
    for name, page in runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page(), "run: python docs/make_reference.py"


def test_every_link_leads_to_a_file():
    broken = [
        (page.name, target)
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_every_query_in_the_docs_runs(demo_home, footval):
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    queries = [
        query for page in pages for query in re.findall(r'footval sql "([^"]+)"', page.read_text(encoding="utf-8"))
    ]
    failed = {
        query: ran.stderr for query in queries if (ran := footval("sql", query, "--home", demo_home.path)).exit_code
    }
    assert len(queries) > 10 and failed == {}
