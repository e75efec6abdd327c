"""The one HTTP client: it keeps to a rate, retries with back-off, and takes only whole replies that are data."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx
import tenacity

from footval_dagster import limits
from footval_dagster.errors import FootvalError

Progress = Callable[[str], None]

_USER_AGENT = "footval (football analytics; python-httpx)"
# football-data.co.uk answers 300, with a list of near names, for a file that it lacks.
_ABSENT = (300, 404, 410)
_HINTS = {
    401: "it wants other credentials",
    403: "it refuses access, which its terms or your subscription may not allow",
    404: "it has no such thing; check the address under [downloads] in settings.toml",
    429: "it has had too many requests; try again later",
}


class DownloadFailed(FootvalError):
    """Never quotes a reply or a header, as either could hold credentials."""


class _TryAgain(DownloadFailed):
    def __init__(self, message: str, after: float = 0) -> None:
        super().__init__(message)
        self.after = after


@dataclass(frozen=True)
class Reply:
    body: bytes | None
    """None if it has not changed since the validators that were sent."""
    validators: dict[str, str]
    """The headers with which to ask for it again only if it has changed."""


class Client:
    def __init__(
        self,
        base: str,
        per_second: float = 2,
        attempts: int = 5,
        auth: tuple[str, str] | None = None,
        progress: Progress = lambda _: None,
    ) -> None:
        self._base, self._gap, self._attempts, self._progress = base.rstrip("/"), 1 / per_second, attempts, progress
        self._http = httpx.Client(auth=auth, headers={"User-Agent": _USER_AGENT}, timeout=60, follow_redirects=True)
        self._next_turn = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(
        self,
        path: str,
        params: Mapping[str, Any] | None = None,
        validators: Mapping[str, str] | None = None,
        optional: bool = False,
    ) -> Reply | None:
        """None for an `optional` thing that the service lacks, or sends empty."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TryAgain),
            stop=tenacity.stop_after_attempt(self._attempts),
            wait=_wait,
            before_sleep=lambda state: self._progress(f"{path}: trying again in {state.upcoming_sleep:.0f} s"),
            sleep=pause,
            reraise=True,
        )
        return retrying(self._once, path, params, validators, optional)

    def json(self, path: str, params: Mapping[str, Any] | None = None, optional: bool = False) -> Any:
        reply = self.get(path, params, optional=optional)
        if reply is None:
            return None
        try:
            return json.loads(reply.body or b"")
        except (ValueError, RecursionError):
            raise DownloadFailed(f"{self._base}/{path} sent a reply that is cut off or not JSON.") from None

    def _once(
        self, path: str, params: Mapping[str, Any] | None, validators: Mapping[str, str] | None, optional: bool
    ) -> Reply | None:
        address = f"{self._base}/{path}"
        pause(max(self._next_turn - time.monotonic(), 0))
        self._next_turn = time.monotonic() + self._gap
        self._progress(f"asking for {path}")
        try:
            with self._http.stream("GET", address, params=params, headers=validators) as response:
                if response.status_code == 304 and validators:
                    return Reply(None, dict(validators))
                if response.status_code in _ABSENT and optional:
                    return None
                _check_status(address, response)
                body = self._body(path, response)
        except (httpx.TransportError, httpx.DecodingError) as error:
            raise _TryAgain(f"{address} can't be reached, or its reply was cut off ({type(error).__name__}).") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DownloadFailed(f"{address} can't be fetched ({type(error).__name__}).") from None
        start = body[:512].removeprefix(b"\xef\xbb\xbf").strip()
        if not start and optional:
            return None
        if not start or start.startswith(b"<"):
            raise _TryAgain(f"{address} sent {'a web page' if start else 'an empty reply'} instead of data.")
        stamps = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
        return Reply(body, {ask: response.headers[name] for ask, name in stamps.items() if name in response.headers})

    def _body(self, path: str, response: httpx.Response) -> bytes:
        promised, body = int(response.headers.get("content-length", 0)), bytearray()
        chunks = response.iter_bytes()
        while max(promised, len(body)) <= limits.MAX_FILE_BYTES:
            if (chunk := next(chunks, None)) is None:
                return bytes(body)
            body += chunk
            if len(body) > 2**20:
                self._progress(f"{path}: {len(body) >> 20} MiB" + (f" of {promised >> 20}" if promised else ""))
        raise DownloadFailed(f"{self._base}/{path} is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes.")


def pause(seconds: float) -> None:
    time.sleep(seconds)


def _check_status(address: str, response: httpx.Response) -> None:
    status = response.status_code
    if status == 200:
        return
    message = f"{address} answered {status}: {_HINTS.get(status, 'it failed; try again later')}."
    if status != 429 and status < 500:
        raise DownloadFailed(message)
    after = _seconds(response.headers.get("retry-after", ""))
    if after > limits.MAX_RETRY_WAIT_SECONDS:
        raise DownloadFailed(f"{message} It asks for a pause of {after / 60:,.0f} minutes.")
    raise _TryAgain(message, after)


def _seconds(retry_after: str) -> float:
    try:
        if retry_after.isdigit():
            return float(retry_after)
        return max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return 0


def _wait(state: tenacity.RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "after", 0)
    return max(asked, tenacity.wait_exponential(max=30)(state))
