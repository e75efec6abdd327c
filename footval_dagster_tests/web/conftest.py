from contextlib import ExitStack

import httpx
import pytest

from footval_dagster.web.app import create_app
from footval_dagster_tests.web_server import serving


@pytest.fixture
def client_for():
    with ExitStack() as stack:

        def connect(home, **options):
            address = stack.enter_context(serving(create_app(home, **options)))
            return stack.enter_context(httpx.Client(base_url=address, timeout=120, trust_env=False))

        yield connect
