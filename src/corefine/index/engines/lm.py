"""The KenLM model of an index: smoothed scores for phrases that have no hits."""

import gzip
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefine.errors import CorefineError
from corefine.index.engines.sentence_rows import column_slices
from corefine.index.tokens import tokenize
from corefine.install.kenlm_tools import find_module, find_program

if TYPE_CHECKING:
    import pyarrow

MODEL_FILE = "model.binary"
ORDER = 4
# 4-grams seen once are most of a model's size, and the trigrams below them say nearly as much.
_PRUNE = ("0", "0", "0", "1")
_MIN_SORT_BYTES = 32 << 20
_THIS_PROCESS_BYTES = 400_000_000
_BINARY_MARK = b"mmap lm "
_GZIP_MARK = b"\x1f\x8b"


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self._model = _load(folder / MODEL_FILE)
        # Models made for speech recognition are often all in capitals.
        self._capitals = "the" not in self._model and "THE" in self._model

    def score(self, phrase: str) -> float:
        """The log10 probability of the phrase, anywhere in a sentence."""
        tokens = " ".join(tokenize(phrase))
        return self._model.score(tokens.upper() if self._capitals else tokens, bos=False, eos=False)


def build_lm(batches: Iterable["pyarrow.RecordBatch"], folder: Path, *, memory: int) -> dict[str, Any]:
    """Estimate a modified Kneser-Ney model from the `tokens` column, one sentence a row."""
    with _scratch_in(folder) as scratch:
        arpa = scratch / "model.arpa"
        budget = _sort_budget(memory)
        # A small corpus lacks the counts that Kneser-Ney's discounts are computed from.
        options = ["-o", str(ORDER), "--discount_fallback", "--skip_symbols", "--prune", *_PRUNE]
        options += ["-S", f"{budget}b", "--vocab_estimate", str(min(budget // 256, 1_000_000))]
        lines = ("\n".join([*tokens, ""]).encode() for (tokens,) in column_slices(batches, "tokens"))
        advice = "Check that the corpus has sentences and that the disk has room."
        _run("lmplz", [*options, "-T", scratch, "--arpa", arpa], advice, lines)
        _compile(arpa, folder, scratch, budget, "Check that the disk has room.")
    return {"order": ORDER, "source": "estimated"}


def import_lm(path: Path, folder: Path, *, memory: int) -> dict[str, Any]:
    """Take a user's model: a KenLM binary, or an ARPA file, plain or gzipped."""
    if not path.is_file():
        raise CorefineError(f"There is no language model at {path}. Give an ARPA file or a KenLM binary.")
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("rb") as file:
        mark = file.read(len(_BINARY_MARK))
    if mark == _BINARY_MARK:
        _load(path)
        shutil.copyfile(path, folder / MODEL_FILE)
    else:
        with _scratch_in(folder) as scratch:
            arpa = _gunzip(path, scratch) if mark.startswith(_GZIP_MARK) else path
            advice = f"{path} must be an ARPA file of order 2 to 6 or a KenLM binary."
            _compile(arpa, folder, scratch, _sort_budget(memory), advice)
    return {"order": _load(folder / MODEL_FILE).order, "source": path.name}


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """Its name is fixed, so that what a killed build left is removed by the next."""
    scratch = folder / "scratch"
    scratch.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch)


def _sort_budget(memory: int) -> int:
    """KenLM's limit covers only its sorts: this process and the vocabulary need the rest."""
    return max((memory - _THIS_PROCESS_BYTES) * 2 // 3, _MIN_SORT_BYTES)


def _gunzip(path: Path, scratch: Path) -> Path:
    arpa = scratch / "model.arpa"
    try:
        with gzip.open(path) as packed, arpa.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise CorefineError(f"{path} is a damaged gzip file ({error}). Copy it again.") from error
    return arpa


def _compile(arpa: Path, folder: Path, scratch: Path, budget: int, advice: str) -> None:
    binary = scratch / MODEL_FILE
    _run("build_binary", ["-S", f"{budget}b", "-T", scratch, "trie", arpa.resolve(), binary], advice)
    binary.replace(folder / MODEL_FILE)


def _run(program: str, arguments: Sequence[str | Path], advice: str, given: Iterable[bytes] = ()) -> None:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [find_program(program), *arguments], stdin=subprocess.PIPE, stdout=log, stderr=log
        )
        assert process.stdin is not None
        try:
            # A program that stops reading has failed, and its log says why.
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.writelines(given)
            process.wait()
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            lines = [line for line in log.read().decode(errors="replace").splitlines() if line != "ERROR"]
            cause = lines[-1].strip()[:300] if lines else f"exit status {process.returncode}"
            raise CorefineError(f"KenLM's {program} failed ({cause}). {advice}")


def _load(path: Path) -> Any:
    find_module()
    import kenlm

    config = kenlm.Config()
    config.load_method = kenlm.LoadMethod.LAZY
    try:
        return kenlm.Model(str(path), config)
    except OSError as error:
        raise CorefineError(f"{path} is damaged or is not a KenLM model: {error}. Copy it again.") from error
