"""The routes of the review: the report's page with more scripts, its data, and the reader's verdicts."""

import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import orjson
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from corefine.errors import CorefineError
from corefine.report import site
from corefine.review.desk import Desk, Refused
from corefine.review.requests import Skip, Verdict
from corefine.serve.guards import refusal

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("server.js", "said.js", "entries.js", "links.js", "measure.js")
# Python takes these from the registry on Windows, where they may be wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
# Any site may run a script from here without sending its Origin, so the data is JSON, and says that it is.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Review:
    """Follows the results through updates. The page's numbers hold for one version, which it must name."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._lock = threading.RLock()

    def state(self, *_: object) -> Any:
        with self._lock:
            return self._current().state()

    def data(self, request: Request, _: bytes) -> Any:
        try:
            return list(self._for(request).data.items(request.path_params["name"]))
        except LookupError:
            raise HTTPException(404, "The report has no such data.") from None

    def deal(self, request: Request, _: bytes) -> Any:
        with self._lock:
            return self._for(request).deal(request.path_params["sample"])

    def change(self, act: Callable[[Desk, Any], None], read: Callable[[bytes], Any]) -> Callable[..., Any]:
        def work(request: Request, body: bytes) -> Any:
            # A form on another site cannot send this type.
            if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
                raise HTTPException(415, "Send JSON, with the header `Content-Type: application/json`.")
            with self._lock:
                act(self._for(request), read(body))
                return self.state()

        return work

    def _current(self) -> Desk:
        with self._lock:
            if self._desk.is_outdated:
                self._desk = Desk(self._desk.results.folder, self._desk.file)
            return self._desk

    def _for(self, request: Request) -> Desk:
        if request.query_params.get("version") != (desk := self._current()).version:
            raise HTTPException(409, "The results have been updated. Reload the page.")
        return desk


def _answering(work: Callable[[Request, bytes], Any]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        found = await run_in_threadpool(work, request, await request.body())
        return Response(orjson.dumps(found, default=list), headers=_HEADERS, media_type="application/json")

    return answer


async def _refuse(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail, _HEADERS)
        case ValidationError():
            fault = error.errors()[0]
            return refusal(
                422, f"{'.'.join(map(str, fault['loc'])) or 'The body'}: {fault['msg']}.", _HEADERS
            )
        case OSError():
            return refusal(500, f"{error.filename or 'A file'} cannot be used: {error.strerror}.", _HEADERS)
    return refusal(422 if isinstance(error, Refused | orjson.JSONDecodeError) else 500, str(error), _HEADERS)


def _page() -> str:
    last = '<script defer src="routes.js">'
    added = "".join(f'<script defer src="{name}"></script>' for name in _SCRIPTS)
    page = (site.ASSETS / "index.html").read_text(encoding="utf-8")
    page = page.replace(last, f'<link rel="stylesheet" href="review.css">{added}{last}')
    return page.replace("default-src 'none';", "default-src 'none'; connect-src 'self';")


def make_app(desk: Desk) -> Starlette:
    review, page = _Review(desk), HTMLResponse(_page(), headers=_HEADERS)
    files = [file for folder in (site.ASSETS, _ASSETS) for file in folder.iterdir()]
    changes = {
        "add": review.change(Desk.add, Verdict.model_validate_json),
        "undo": review.change(Desk.undo, orjson.loads),
        "skip": review.change(Desk.skip, Skip.model_validate_json),
    }
    routes = [
        Route("/", page, methods=["GET"]),
        *(
            Route(f"/{file.name}", Response(file.read_bytes(), 200, _HEADERS, kind), methods=["GET"])
            for file in files
            if (kind := _MEDIA_TYPES.get(file.suffix))
        ),
        Route("/state", _answering(review.state)),
        Route("/data/{name}", _answering(review.data)),
        Route("/deal/{sample}", _answering(review.deal)),
        *(Route(f"/{name}", _answering(work), methods=["POST"]) for name, work in changes.items()),
    ]
    refused = HTTPException, ValidationError, orjson.JSONDecodeError, CorefineError, OSError
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(refused, _refuse))
