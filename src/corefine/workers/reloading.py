"""Pickle a loaded engine as the call that loaded it. Its maps, sessions and locks cannot be pickled."""

import inspect
import pickle
from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from corefine.errors import CorefineError

_PATH_ARGUMENTS = ("index", "model", "gender_table", "names", "corrections")
_ENGINES_KEPT = 4


class Reloadable:
    provenance: dict[str, str]
    loaded_by: tuple[Callable[..., Any], dict[str, Any]]

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return _reload, (pickle.dumps(self.loaded_by), tuple(sorted(self.provenance.items())))


@lru_cache(_ENGINES_KEPT)
def _reload(call: bytes, provenance: tuple[tuple[str, str], ...]) -> Reloadable:
    """A pool sends the engine with every task, and each process loads it once."""
    load, arguments = pickle.loads(call)
    engine = load(**arguments)
    paths = [str(arguments[name]) for name in _PATH_ARGUMENTS if arguments.get(name)]
    if paths and engine.provenance != dict(provenance):
        raise CorefineError(
            f"This pickle was made with other content in {' or '.join(paths)}, or by another release. "
            "Call `load` again."
        )
    return engine


Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded", bound=Reloadable)


def remembered(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    @wraps(load)
    def load_and_remember(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Loaded:
        engine = load(*args, **kwargs)
        given = inspect.signature(load).bind(*args, **kwargs).arguments
        # Another process may have another working folder.
        paths = {
            name: Path(given[name]).absolute() for name in _PATH_ARGUMENTS if given.get(name) is not None
        }
        engine.loaded_by = load_and_remember, given | paths
        return engine

    return load_and_remember
