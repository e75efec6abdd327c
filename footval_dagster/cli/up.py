"""`footval up`."""

from typing import Annotated

import typer

from footval_dagster.cli.options import HomeOption
from footval_dagster.cli.output import note, note_if_demo
from footval_dagster.store.home import Home

commands = typer.Typer()


@commands.command()
def up(
    port: Annotated[int, typer.Option(min=1, max=65534, help="The web app's. Dagster's UI takes the next.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Any but loopback needs FOOTVAL_PASSWORD. Dagster stays on loopback.")
    ] = "127.0.0.1",
    home: HomeOption = None,
) -> None:
    """Serve the web app and the Dagster UI, and keep the tables fresh as files arrive."""
    from footval_dagster.serving import serve

    located = Home.locate(home)
    located.inbox_folder.mkdir(parents=True, exist_ok=True)
    note_if_demo(located)
    serve(located, host, port, note)


@commands.command()
def worker(home: HomeOption = None) -> None:
    """Take build steps from a Celery broker. Only for builds on more than one machine."""
    from footval_dagster.defs.cluster import work

    work(Home.locate(home))
