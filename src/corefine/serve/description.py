"""The shapes of requests and answers, for the OpenAPI description. The readers of records do the checking."""

from typing import Any, get_type_hints

from pydantic import BaseModel, create_model

from corefine.corrections import UNAPPLIED
from corefine.results import Resolution
from corefine.serve.guards import MAX_BODY_BYTES


class Error(BaseModel):
    error: str


class Health(BaseModel):
    status: str
    workers: int
    requests: int


class UnappliedCorrection(BaseModel):
    line: int
    reason: str


def _resolved_fields() -> dict[str, Any]:
    types = get_type_hints(Resolution.to_dict) | get_type_hints(Resolution) | {"metadata": dict[str, str]}
    fields: dict[str, Any] = {name: (types[name], ...) for name in Resolution("", "", (), (), ()).to_dict()}
    return fields | {UNAPPLIED: (list[UnappliedCorrection], [])}


Resolved = create_model("Resolved", **_resolved_fields())

_CAUSES = {
    401: "The token is missing or wrong.",
    403: "The Host or Origin header is foreign.",
    408: "The body came too slowly.",
    413: f"The body is past {MAX_BODY_BYTES:,} bytes.",
    422: "The record or a parameter cannot be used.",
    500: "corefine failed on this record, or its worker died.",
    503: "The queue is full, or no worker can be started.",
}
_EXAMPLE = "Odette bought a boat. She sails it every week."


def responses(success: Any) -> dict[int | str, dict[str, Any]]:
    errors = {status: {"model": Error, "description": cause} for status, cause in _CAUSES.items()}
    return {200: {"model": success}, **errors}  # type: ignore[dict-item]


def record_body(text_column: str) -> dict[str, Any]:
    def holding(name: str, shape: dict[str, Any]) -> dict[str, Any]:
        return {"type": "object", "required": [name], "properties": {name: shape}}

    words, speaker = {"type": "string"}, {"type": ["string", "integer", "null"]}
    turn = {"type": "object", "required": ["text"], "properties": {"speaker": speaker, "text": words}}
    pair = {"type": "array", "prefixItems": [speaker, words], "minItems": 2, "maxItems": 2}
    schema = {
        "description": "One record, as in a JSONL input. Other fields become its id, title and metadata.",
        "properties": {"mentions": {"description": "Your own mentions, each [start, end] in characters."}},
        "anyOf": [
            holding(text_column, words),
            holding("turns", {"type": "array", "items": {"anyOf": [turn, pair]}, "minItems": 1}),
            holding("sentences", {"type": "array", "items": {"type": "array", "items": words}}),
        ],
    }
    content = {"application/json": {"schema": schema, "example": {text_column: _EXAMPLE}}}
    return {"requestBody": {"required": True, "content": content}}
