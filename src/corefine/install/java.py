"""Java and Pyserini, which bring Lucene."""

from importlib.util import find_spec
from pathlib import Path

from corefine.errors import CorefineError
from corefine.install.fetch import conda_install, pip, replacing
from corefine.install.places import TOOLS

# The last release for Python 3.11. One release for every Python means one Lucene file format.
PYSERINI = "pyserini==1.6.0"
PREFIX = TOOLS / "java"
_JDK = "openjdk 21.*"
# The JDK's other dependencies serve fonts, windows, sound and printing.
_HEADLESS = ("openjdk", "libzlib", "libgcc", "libstdcxx", "libcxx")


def find_java() -> Path:
    """The folder to use as JAVA_HOME."""
    home = PREFIX / "lib" / "jvm"
    if not (home / "release").is_file():
        raise CorefineError("Java 21 for Lucene is not installed. Run `corefine setup --lucene`.")
    return home


def find_pyserini() -> Path:
    spec = find_spec("pyserini")
    if spec is None or spec.origin is None or find_spec("jnius") is None:
        raise CorefineError("Pyserini or PyJNIus is not installed. Run `corefine setup --lucene`.")
    return Path(spec.origin).parent


def install_java() -> None:
    with replacing(PREFIX) as prefix:
        conda_install(_JDK, prefix, only=_HEADLESS)


def install_pyserini() -> None:
    """Without its dependencies, which include PyTorch and serve only its dense retrieval."""
    pip("install", "--no-deps", "pyjnius", PYSERINI)
