import pytest

from footval_dagster.pipeline.graph import footval_graph
from footval_dagster.sources.source import InputFile
from footval_dagster.store.inbox import files_under


@pytest.mark.parametrize("folder", ["demo_files", "real_data"])
def test_no_file_is_claimed_by_two_sources(folder, request):
    folder = request.getfixturevalue(folder)
    contested = {}
    for path in files_under(folder):
        file = InputFile(path, path.relative_to(folder).as_posix())
        claims = [source.name for source in footval_graph().source_of.values() if source.recognises(file)]
        if len(claims) > 1:
            contested[file.given_as] = claims
    assert contested == {}
