"""Pickle a loaded engine as the call that loaded it. Its maps, sessions and locks cannot be pickled."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar


class Reloadable:
    reload: Callable[[], Any]

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        return self.reload, ()


Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded", bound=Reloadable)


def remembered(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    @wraps(load)
    def load_and_remember(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Loaded:
        engine = load(*args, **kwargs)
        engine.reload = partial(load_and_remember, *args, **kwargs)
        return engine

    return load_and_remember
