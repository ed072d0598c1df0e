"""The routes of the service. They only pass bytes between the callers and the workers."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from corefine.chunks import Chunk
from corefine.rewrite.policy import CHUNK_CHARS
from corefine.run.worker import Job
from corefine.serve.answers import Answer, answer_chunks, answer_resolve
from corefine.serve.crew import Crew, NoWorker
from corefine.serve.description import Health, Resolved, record_body, responses
from corefine.serve.guards import refusal
from corefine.workers.processes import WorkerDied

_RETRY_SOON = {"Retry-After": "1"}


class _Desk:
    """Admits a request before its body is read, so that the bodies in memory are bounded too."""

    def __init__(self, crew: Crew, queue: int) -> None:
        self._crew, self._room = crew, crew.size + queue
        self.n_requests = 0

    async def answer(self, request: Request, work: Callable[..., Answer]) -> Response:
        if self.n_requests >= self._room:
            return refusal(503, "The queue is full. Try again soon.", _RETRY_SOON)
        self.n_requests += 1
        try:
            status, body = await self._wait_for(partial(work, await request.body()), request)
            return Response(body, status, media_type="application/json")
        except asyncio.CancelledError:
            return refusal(503, "The server was made to stop at once.", _RETRY_SOON)
        finally:
            self.n_requests -= 1

    async def _wait_for(self, work: Callable[[], Answer], request: Request) -> Answer:
        submitted = self._crew.submit(work)
        answered, caller_left = asyncio.wrap_future(submitted), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([answered, caller_left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            caller_left.cancel()
        if answered.cancel():
            self._crew.withdraw(submitted)
            raise ClientDisconnect
        return answered.result()


async def _refuse(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return refusal(422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()))
        case WorkerDied():
            return refusal(500, f"The worker died on it ({error.how}), perhaps for lack of memory.")
        case NoWorker():
            return refusal(503, str(error), _RETRY_SOON)
    return refusal(400, "The caller has left.")


def make_app(crew: Crew, job: Job, queue: int, needs_token: bool) -> FastAPI:
    refused = HTTPException, RequestValidationError, WorkerDied, NoWorker, ClientDisconnect
    app = FastAPI(
        title="corefine",
        version=metadata.version("corefine"),
        # These pages would fetch their scripts from the web.
        docs_url=None,
        redoc_url=None,
        # It would record exceptions, which may quote a text, for whatever exporter the environment names.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redirect_slashes=False,
        exception_handlers=dict.fromkeys(refused, _refuse),
        generate_unique_id_function=lambda route: route.name,
    )
    desk, takes_record = _Desk(crew, queue), record_body(job.settings.text_column)

    @app.post("/resolve", responses=responses(Resolved), openapi_extra=takes_record)
    async def resolve(request: Request) -> Response:
        """The record's line of `results.jsonl`."""
        return await desk.answer(request, partial(answer_resolve, job))

    @app.post("/chunks", responses=responses(list[Chunk]), openapi_extra=takes_record)
    async def chunks(
        request: Request,
        size: Annotated[int, Query(ge=1, description="The most characters in a chunk.")] = CHUNK_CHARS,
        min_confidence: Annotated[
            float, Query(ge=0, le=1, description="The least confidence at which a name is put in.")
        ] = job.settings.min_confidence,
    ) -> Response:
        """The record's passages, each of which can be read alone."""
        return await desk.answer(
            request, partial(answer_chunks, job, size=size, min_confidence=min_confidence)
        )

    @app.get("/health", responses=responses(Health))
    async def health() -> Health:
        """How many workers have their models loaded, and how many requests are in hand."""
        crew.check()
        return Health(status="ok", workers=crew.n_ready, requests=desk.n_requests)

    if needs_token:
        described = app.openapi()
        described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        described["security"] = [{"token": []}]
    return app
