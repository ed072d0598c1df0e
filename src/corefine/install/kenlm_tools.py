"""KenLM's programs and Python module. No registry has them built, so they are compiled here."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from corefine.errors import CorefineError
from corefine.install.fetch import conda_install, pip, replacing, run
from corefine.install.places import SITE_PACKAGES, TOOLS
from corefine.storage.files import published
from corefine.workers.pool import usable_cores

SOURCE = "kenlm==0.3.0"
PROGRAMS = ("lmplz", "build_binary")
HOME = TOOLS / "kenlm"
# KenLM asks for Boost.System, which 1.89 dropped, and later builds need a newer libstdc++ than GCC 12's.
_BOOST = "libboost-devel 1.82.*"
_ADVICE = "KenLM needs a C++ compiler, make and Python's headers."


def find_program(name: str) -> Path:
    """The one that `corefine setup --lm` built, or else one on PATH."""
    found = shutil.which(name, path=HOME) or shutil.which(name)
    if found is None:
        raise CorefineError(f"KenLM's {name} is not installed. Run `corefine setup --lm`.")
    return Path(found)


def find_module() -> Path:
    spec = find_spec("kenlm")
    if spec is None or spec.origin is None:
        raise CorefineError("KenLM's Python module is not installed. Run `corefine setup --lm`.")
    return Path(spec.origin)


def check_kenlm() -> Path:
    """The folder of the programs, if all of KenLM is there and runs on this system."""
    find_module()
    for program in map(find_program, PROGRAMS):
        usage = subprocess.run([program, "--help"], capture_output=True, text=True, errors="replace").stderr
        if "ARPA" not in usage:
            cause = " ".join(usage.split())[:200]
            raise CorefineError(f"{program} does not run here ({cause}). Run `corefine setup --lm`.")
    return program.parent


def install_kenlm() -> None:
    """Build the programs and the module from one compilation of the library."""
    if not (os.environ.get("CXX") or shutil.which("c++")):
        raise CorefineError(f"There is no `c++` on PATH. {_ADVICE} Install them and try again.")
    with tempfile.TemporaryDirectory(prefix="corefine-kenlm-") as name, replacing(HOME) as home:
        work = Path(name)
        _fetch_sources(work)
        _place(work, _compile(work), home)


def _place(work: Path, built: Path, home: Path) -> None:
    for program in PROGRAMS:
        shutil.copy(built / "kenlm" / "bin" / program, home)
    for name in ("program_options", "thread"):
        for library in (work / "boost" / "lib").glob(f"libboost_{name}.*"):
            shutil.copy(library, home)
    if find_spec("kenlm") is None:
        (module,) = (built / "module").iterdir()
        with published(SITE_PACKAGES / module.name) as copy:
            shutil.copy(module, copy)


def _fetch_sources(work: Path) -> None:
    pip("download", "--no-deps", "--no-binary=kenlm", "--dest", work, SOURCE)
    (archive,) = work.glob("kenlm-*.tar.gz")
    run(["tar", "-xzf", archive, "-C", work], "Check that the disk has room.")
    (work / archive.name.removesuffix(".tar.gz")).rename(work / "kenlm")
    shutil.copy(Path(__file__).with_name("kenlm.cmake"), work / "CMakeLists.txt")
    pip("install", "--no-compile", "--target", work / "build-tools", "cmake>=3.18,<5", "cython>=3.0.11,<4")
    conda_install(_BOOST, work / "boost", only=("libboost", "libboost-devel", "libboost-headers"))


def _compile(work: Path) -> Path:
    def run_tool(*arguments: str | Path) -> None:
        run([sys.executable, "-m", *arguments], _ADVICE, {"PYTHONPATH": str(work / "build-tools")})

    built = work / "built"
    # The C++ that comes with the package was generated before Python 3.13 and does not compile there.
    run_tool("cython", "--cplus", "-3", work / "kenlm" / "python" / "kenlm.pyx", "-o", work / "module.cpp")
    settings = f"-DCMAKE_PREFIX_PATH={work / 'boost'}", f"-DPython_EXECUTABLE={sys.executable}"
    run_tool("cmake", "-S", work, "-B", built, *settings)
    run_tool("cmake", "--build", built, "--parallel", str(usable_cores()))
    return built
