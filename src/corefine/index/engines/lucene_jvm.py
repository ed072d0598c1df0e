"""The Java virtual machine that runs Pyserini's Lucene inside this process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.install.java import find_java, find_pyserini

# Lucene maps its files, so the heap does not grow with the index. -Xrs leaves Ctrl-C to Python.
_OPTIONS = ("-Xms32m", "-Xmx512m", "-XX:+UseSerialGC", "-Xrs")


def require_lucene() -> None:
    find_java()
    find_pyserini()


@cache
def java_class(name: str) -> Any:
    _start()
    from pyserini.pyclass import autoclass

    return autoclass(name)


def lucene_class(name: str) -> Any:
    return java_class(f"org.apache.lucene.{name}")


def lucene_version() -> str:
    return lucene_class("util.Version").LATEST.toString()


def as_lucene_type(name: str, value: Any) -> Any:
    """PyJNIus picks among overloaded methods at random unless an argument has the very type declared."""
    from pyserini.pyclass import cast

    return cast(f"org.apache.lucene.{name}", value)


def open_directory(folder: Path) -> Any:
    """Without a lock file: an index's files are checksummed, and it may be on a read-only disk."""
    # Java keeps the current folder that it started in, whatever Python's is now.
    path = java_class("java.io.File")(str(folder.absolute())).toPath()
    directory = lucene_class("store.FSDirectory").open(path, lucene_class("store.NoLockFactory").INSTANCE)
    return as_lucene_type("store.Directory", directory)


@contextmanager
def java_errors(failure: str, advice: str) -> Iterator[None]:
    _start()
    from jnius import JavaException

    try:
        yield
    except JavaException as error:
        cause = " ".join(str(error.innermessage or error).split())[:300]
        raise CorefineError(f"{failure} ({cause}). {advice}") from error


@cache
def _start() -> None:
    """Pyserini would start it with the vector module, which phrases do not use and Java warns about."""
    pyserini = find_pyserini()
    import jnius_config

    if jnius_config.vm_running:
        return
    os.environ["JAVA_HOME"] = str(find_java())
    jnius_config.add_classpath(*map(str, (pyserini / "resources" / "jars").glob("anserini-*-fatjar.jar")))
    jnius_config.add_options(*_OPTIONS)
    from jnius import autoclass

    # Lucene logs notes about the platform to standard error.
    autoclass("java.util.logging.LogManager").getLogManager().reset()
