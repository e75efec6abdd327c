import pytest
from starlette.requests import Request

from footval_dagster.limits import MAX_REQUEST_BYTES
from footval_dagster.web.guards import refusal

WATCH = {"player": "1"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ],
)
def test_another_site_cannot_write(small, client_for, headers):
    assert client_for(small.home).post("/watchlists", data=WATCH, headers=headers).status_code == 403
    assert small.watchlists() == {}


def test_its_own_pages_and_scripts_can_write(small, client_for):
    client = client_for(small.home)
    assert (
        client.post("/watchlists", data=WATCH, headers={"Origin": str(client.base_url).rstrip("/")}).status_code == 303
    )
    assert client.put("/api/watchlists/players/2").status_code == 200
    assert len(small.watchlists()["Targets"]) == 2


def test_without_a_password_only_loopback_names_are_answered(small, client_for):
    client = client_for(small.home)
    hosts = {"localhost:8000": 200, "[::1]:8000": 200, "127.0.0.1.other.example": 403, "[": 403}
    assert {host: client.get("/api/seasons", headers={"Host": host}).status_code for host in hosts} == hosts


def test_another_machine_needs_a_password():
    scope = {"type": "http", "method": "GET", "headers": [(b"host", b"localhost")], "client": ("192.0.2.7", 1)}
    assert refusal(Request(scope), password=None).status_code == 403


def test_a_password_guards_everything_under_any_name(small, client_for):
    client, named = client_for(small.home, password="pässword"), {"Host": "scout.club.example"}
    for path in ("/", "/api/seasons", "/static/app.js"):
        assert client.get(path).status_code == 401
        assert client.get(path, auth=("me", "wrong")).status_code == 401
        assert client.get(path, headers={"Authorization": "Basic !"}).status_code == 401
        assert client.get(path, auth=("me", "pässword"), headers=named).status_code == 200
    foreign = named | {"Origin": "https://other.example"}
    assert client.post("/watchlists", data=WATCH, auth=("me", "pässword"), headers=foreign).status_code == 403


def test_an_oversized_request_is_refused_unread():
    headers = [(b"host", b"localhost"), (b"content-length", b"%d" % (MAX_REQUEST_BYTES + 1))]
    scope = {"type": "http", "method": "POST", "headers": headers, "client": ("127.0.0.1", 1)}
    assert refusal(Request(scope), password=None).status_code == 413
