"""Refuse a request before an ASGI application sees it: by its Host, Origin, token or size."""

import asyncio
import hmac
import ipaddress
from base64 import b64decode
from collections.abc import Iterable, Mapping
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 16 << 20
"""Five times War and Peace."""
BODY_SECONDS = 60
_DRAIN_SECONDS = 5


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": cause}, status, headers)


class Guarded:
    """`hosts` are the names that the server goes by, besides loopback's and the address that was dialled.

    A browser cannot be told to send a bearer token, so `for_browser` has it ask for the token as a password.
    """

    def __init__(
        self,
        app: ASGIApp,
        token: str = "",
        hosts: Iterable[str] = (),
        max_body_bytes: int = MAX_BODY_BYTES,
        for_browser: bool = False,
    ) -> None:
        self._app, self._max_body_bytes, self._for_browser = app, max_body_bytes, for_browser
        self._token = token.encode(errors="surrogateescape")
        self._hosts = {"localhost", *map(_without_port, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        exchange = _Exchange(receive, send, self._max_body_bytes)
        try:
            self._check(scope)
            await self._app(scope, exchange.receive, exchange.send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, exchange.send)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        # A web page can point its own name at this machine, but the browser then sends that name.
        host = headers.get("host", "").lower()
        if not self._is_own(_without_port(host), scope):
            raise HTTPException(
                403, f"The Host {host!r:.80} is foreign. If it names this server, pass it to --allow-host."
            )
        for origin in headers.getlist("origin"):
            if origin.lower() not in (f"http://{host}", f"https://{host}"):
                raise HTTPException(
                    403, f"The Origin {origin!r:.80} is foreign. No other site may call here."
                )
        if self._token and not hmac.compare_digest(self._given_token(headers), self._token):
            if self._for_browser:
                cause = "The token is missing or wrong. Give it as the password, with any user name."
                raise HTTPException(
                    401, cause, {"WWW-Authenticate": 'Basic realm="corefine", charset="UTF-8"'}
                )
            cause = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > self._max_body_bytes:
            raise _too_large(self._max_body_bytes)

    def _given_token(self, headers: Headers) -> bytes:
        scheme, _, given = headers.get("authorization", "").encode("latin-1").partition(b" ")
        if self._for_browser and scheme.lower() == b"basic":
            with suppress(ValueError):
                return b64decode(given).partition(b":")[2]
        return given.strip() if scheme.lower() == b"bearer" else b""

    def _is_own(self, name: str, scope: Scope) -> bool:
        if name in self._hosts or (scope.get("server") and name == scope["server"][0]):
            return True
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return False


def _without_port(host: str) -> str:
    name, colon, port = host.lower().rpartition(":")
    has_port = colon and port.isdigit() and (":" not in name or name.endswith("]"))
    return (name if has_port else host.lower()).removeprefix("[").removesuffix("]")


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is past the limit of {limit:,} bytes. Split the text.")


class _Exchange:
    """Holds a body of unstated length to the limit, and any body to a time."""

    def __init__(self, receive: Receive, send: Send, max_bytes: int) -> None:
        self._receive, self._send, self._max_bytes = receive, send, max_bytes
        self._deadline = asyncio.get_running_loop().time() + BODY_SECONDS
        self._n_bytes = 0
        self._has_more = True

    async def receive(self) -> Message:
        try:
            async with asyncio.timeout_at(self._deadline if self._has_more else None):
                message = await self._next()
        except TimeoutError:
            raise HTTPException(408, f"The body did not arrive in {BODY_SECONDS} seconds.") from None
        self._n_bytes += len(message.get("body", b""))
        if self._n_bytes > self._max_bytes:
            raise _too_large(self._max_bytes)
        return message

    async def send(self, message: Message) -> None:
        if not self._has_more or message["type"] != "http.response.body" or message.get("more_body"):
            await self._send(message)
            return
        # Many clients read only once they have sent all. Were the connection closed on them, they would see
        # a reset and not the answer. So it goes out now, and what still comes is thrown away.
        await self._send({**message, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._has_more:
                    await self._next()
        await self._send({"type": "http.response.body"})

    async def _next(self) -> Message:
        message = await self._receive()
        self._has_more = message.get("more_body", False)
        return message
