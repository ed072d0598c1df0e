"""What the page sends. It gives no words of a text, since it shows them with other line breaks."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class AtSpan(_Strict):
    doc_id: str
    start: NonNegativeInt
    end: NonNegativeInt


class AtChain(_Strict):
    doc_id: str
    chain: NonNegativeInt


class AtEntry(_Strict):
    entry: NonNegativeInt


Pointer = AtSpan | AtChain | AtEntry


class Verdict(_Strict):
    kind: str
    subject: Pointer
    other: Pointer | None = None
    name: str = ""
    sample: str = ""


class Skip(_Strict):
    sample: str
    subject: AtSpan | None
    """None takes back the latest skip."""
