"""The guards around an application that is no FastAPI."""

import asyncio

import pytest
from starlette.requests import Request
from starlette.responses import Response

from corefine.serve import guards


async def echo(scope, receive, send):
    await Response(await Request(scope, receive).body())(scope, receive, send)


def status_of(parts, host=b"localhost", ends=True):
    async def call():
        inbox, outbox = asyncio.Queue(), asyncio.Queue()
        for number, part in enumerate(parts, 1):
            inbox.put_nowait(
                {"type": "http.request", "body": part, "more_body": number < len(parts) or not ends}
            )
        scope = {"type": "http", "headers": [(b"host", host)], "server": ("192.0.2.1", 80)}
        await guards.Guarded(echo, max_body_bytes=4)(scope, inbox.get, outbox.put)
        return outbox.get_nowait()["status"]

    return asyncio.run(call())


def test_the_limit_is_exact():
    assert (status_of([b"ab", b"cd"]), status_of([b"ab", b"cde", b"f"])) == (200, 413)


def test_a_body_that_stalls(monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.01)
    monkeypatch.setattr(guards, "_DRAIN_SECONDS", 0.01)
    assert status_of([b"ab"], ends=False) == 408


@pytest.mark.parametrize(("host", "status"), [(b"192.0.2.1:80", 200), (b"192.0.2.2:80", 403)])
def test_the_address_that_was_dialled_is_no_foreign_host(host, status):
    assert status_of([b""], host) == status
