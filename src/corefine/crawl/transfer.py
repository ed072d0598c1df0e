"""One file over HTTP, by Common Crawl's rules: one request at a time, whole files, slow retries."""

import gzip
import http.client
import time
import zlib
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from corefine.errors import CorefineError
from corefine.storage.files import published
from corefine.workers.progress import SILENT, Progress

_CHUNK_BYTES = 1 << 20
_TIMEOUT_SECONDS = 60
_MAX_WAIT_SECONDS = 60
_TRY_LATER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class TransferError(Exception):
    """This file could not be had, though others may be."""


class NotFoundError(TransferError):
    pass


class _PassingError(Exception):
    def __init__(self, cause: str, asked_wait: float = 0) -> None:
        super().__init__(cause)
        self.asked_wait = asked_wait


@dataclass
class Server:
    base_url: str
    retries: int
    retried: int = 0
    """How many requests have been repeated so far."""

    def fetch(self, path: str, target: Path, start: bytes | None = b"", progress: Progress = SILENT) -> None:
        """`target` appears only when it is whole and unpacks to data that begins with `start`.

        With `start` None, it need not be gzip. Progress advances by the share of the file that has arrived.
        """
        meter = _Meter(progress)
        try:
            for attempt in range(self.retries + 1):
                try:
                    with published(target) as partial:
                        _receive(f"{self.base_url.rstrip('/')}/{path}", partial, meter)
                        if start is not None and not is_sound(partial, start):
                            raise _PassingError("the file arrived damaged")
                    return
                except _PassingError as error:
                    if attempt == self.retries:
                        raise TransferError(f"{error}, after {attempt} retries") from error
                    self.retried += 1
                    time.sleep(min(max(1.5 ** min(attempt, 8), error.asked_wait), _MAX_WAIT_SECONDS))
        finally:
            meter.reach(1)


def is_sound(path: Path, start: bytes) -> bool:
    """Common Crawl lists no checksums, but gzip has one for every record."""
    try:
        with gzip.open(path) as data:
            first = data.read(_CHUNK_BYTES)
            while data.read(_CHUNK_BYTES):
                pass
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False
    return bool(first) and first.startswith(start)


@dataclass
class _Meter:
    """A retry starts from the beginning, and the bar waits until it has caught up."""

    progress: Progress
    shown: float = 0

    def reach(self, share: float) -> None:
        if share > self.shown:
            self.progress.advance(share - self.shown)
            self.shown = share


def _receive(url: str, partial: Path, meter: _Meter) -> None:
    with _open(url) as response, partial.open("wb") as file:
        expected = response.length
        while chunk := _read(response):
            file.write(chunk)
            meter.reach(file.tell() / expected if expected else 0)
        if expected is not None and file.tell() != expected:
            raise _PassingError(f"only {file.tell():,} of {expected:,} bytes arrived")


def _open(url: str) -> http.client.HTTPResponse:
    try:
        return urlopen(Request(url, headers={"User-Agent": "corefine"}), timeout=_TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.FORBIDDEN:
            raise CorefineError(
                f"{url} was refused with status 403, as happens after too many requests. "
                "Stop other downloads, wait some hours and run the same command again."
            ) from error
        if error.code == HTTPStatus.NOT_FOUND:
            raise NotFoundError("status 404") from error
        if error.code < HTTPStatus.INTERNAL_SERVER_ERROR and error.code not in _TRY_LATER:
            raise TransferError(f"status {error.code}") from error
        asked = error.headers.get("Retry-After", "")
        raise _PassingError(f"status {error.code}", int(asked) if asked.isdecimal() else 0) from error
    except (OSError, http.client.HTTPException) as error:
        raise _PassingError(f"no answer ({getattr(error, 'reason', error)})") from error


def _read(response: http.client.HTTPResponse) -> bytes:
    """Apart from writing, so that a full disk is not taken for a network fault and retried."""
    try:
        return response.read(_CHUNK_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise _PassingError(f"the connection broke ({error})") from error
