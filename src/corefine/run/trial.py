"""Tell a broken install from a document that is at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from corefine.errors import CorefineError
from corefine.run.settings import Engine
from corefine.source import Source

# It needs every model: a name and its pronoun, both kinds of "it", and a quotation.
_TEXT = 'Odette bought a boat. It is clear that she loves it. "I sail tomorrow," she told Nils.'


@contextmanager
def blaming_install(faults: type[Exception] = Exception) -> Iterator[None]:
    """For work that no document can make fail."""
    try:
        yield
    except CorefineError:
        raise
    except faults as error:
        if isinstance(error, OSError) and error.errno:
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise CorefineError(
            f"A library or model does not work ({cause}). "
            "Install corefine again in a new environment, and check it with `corefine doctor`."
        ) from error


def try_engine(engine: Engine) -> Any:
    with blaming_install():
        [answer] = engine.stream([Source(_TEXT)])
    return answer
