"""Open a port, and serve an ASGI application on it behind the guards."""

import errno
import ipaddress
import os
import socket
from collections.abc import Iterable
from dataclasses import dataclass, field

import uvicorn
from starlette.types import ASGIApp

from corefine.errors import CorefineError
from corefine.serve.guards import MAX_BODY_BYTES, Guarded

TOKEN_VARIABLE = "COREFINE_TOKEN"


@dataclass(frozen=True)
class Listener:
    bound: socket.socket
    hosts: tuple[str, ...]
    token: str = field(repr=False)

    @property
    def url(self) -> str:
        address, port, *_ = self.bound.getsockname()
        return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

    def serve(self, app: ASGIApp, max_body_bytes: int = MAX_BODY_BYTES, for_browser: bool = False) -> None:
        """Until SIGTERM or Ctrl-C, which takes its course once the requests in hand are answered."""
        config = uvicorn.Config(
            Guarded(app, self.token, self.hosts, max_body_bytes, for_browser),
            # A URL may hold text, so requests are not logged.
            access_log=False,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
        )
        uvicorn.Server(config).run([self.bound])


def listen(host: str, port: int, allowed_hosts: Iterable[str] = ()) -> Listener:
    """Port 0 takes any free one. Clients that come before `serve` is called wait."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    try:
        # Most clients try IPv4 where a name has both kinds of address.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda a: a[0])
        if not token and not ipaddress.ip_address(address[0]).is_loopback:
            raise CorefineError(
                f"Other machines could reach {host}, so it needs a token. "
                f"Set {TOKEN_VARIABLE} to a long random string."
            )
        bound = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        is_the_port = isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES)
        option = "--port" if is_the_port else "--host"
        raise CorefineError(
            f"Port {port} of {host!r} cannot be opened ({error}). Choose another with {option}."
        ) from error
    # asyncio sets this only on sockets of its own making. Without it, each answer would wait 40 ms.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Listener(bound, (host, *allowed_hosts), token)
