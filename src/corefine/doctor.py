"""What this installation has and what it lacks."""

import importlib
import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from corefine.errors import CorefineError
from corefine.install.kenlm_tools import check_kenlm
from corefine.install.spacy_model import find_model
from corefine.run.settings import Settings
from corefine.run.trial import blaming_install, try_engine
from corefine.storage.manifest import StoredFormat
from corefine.storage.shipped import model_part

_LIBRARIES = ("spacy", "numba", "onnxruntime", "tokenizers", "pyarrow", "resiliparse")
_NEEDS_OPENMP = "Only `corefine train` needs it. Install OpenMP: libgomp1 on Debian, libomp on macOS."


@dataclass(frozen=True)
class Finding:
    name: str
    present: bool
    required: bool
    detail: str
    """What was found, or else the cause and the fix."""


def examine(index: Path | None = None, model: Path | None = None) -> list[Finding]:
    """Lucene and KenLM are required only if the index has such a part."""
    index_parts: set[str] = set()
    versions = f"{metadata.version('corefine')} on Python {platform.python_version()} in {sys.prefix}"
    needed = [
        Finding("corefine", True, True, versions),
        _check("libraries", partial(_import_all, _LIBRARIES, "Install corefine again.")),
        _check("spaCy model", find_model),
        _check("index", partial(_describe_index, index, index_parts)),
        _check("lexicon", _describe_lexicon),
        _check("model of it", partial(_describe_it_model, model)),
        _check("coreference model", partial(_describe_coref_model, model)),
        _check("encoder", partial(_describe_encoder, model)),
    ]
    # A part that is missing has its own line, which a failed trial would only repeat.
    if all(finding.present for finding in needed):
        needed.append(_check("a sentence", partial(_resolve_sentence, index, model)))
    return [
        *needed,
        _check("code cache", _describe_code_cache, required=False),
        _check("PDF", _extra("documents", "pypdf", "pypdfium2", "spellchecker"), required=False),
        _check("Dask", _extra("cluster", "distributed"), required=False),
        _check("service", _extra("serve", "fastapi", "uvicorn"), required=False),
        _check("training", partial(_import_all, ("lightgbm",), _NEEDS_OPENMP), required=False),
        _check("fine-tuning", _extra("train", "torch", "transformers", "onnx"), required=False),
        _check("Lucene", _describe_lucene, required="lucene" in index_parts),
        _check("KenLM", check_kenlm, required="lm" in index_parts),
    ]


def _check(name: str, describe: Callable[[], object], *, required: bool = True) -> Finding:
    try:
        with blaming_install():
            return Finding(name, True, required, str(describe()))
    except CorefineError as error:
        return Finding(name, False, required, str(error))
    except OSError as error:
        return Finding(name, False, required, f"It cannot be loaded ({error}). Install corefine again.")


def _import_all(modules: tuple[str, ...], advice: str) -> str:
    for module in modules:
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            raise CorefineError(f"{module} cannot be loaded ({error}). {advice}") from error
    return ", ".join(modules)


def _extra(name: str, *modules: str) -> Callable[[], str]:
    return partial(_import_all, modules, f'Run `pip install ".[{name}]"` in corefine\'s source folder.')


def _describe_index(folder: Path | None, parts: set[str]) -> str:
    from corefine.index.store import open_index

    index = open_index(folder)
    parts.update(part for part in ("lucene", "lm") if index.manifest.get(part))
    return f"{index.folder} ({index.n_tokens:,} tokens)"


def _describe_lexicon() -> Path:
    from corefine.lexicon.lexicon import LEXICON_FOLDER, LEXICON_FORMAT

    LEXICON_FORMAT.open(LEXICON_FOLDER, checksums=True)
    return LEXICON_FOLDER


def _describe_it_model(folder: Path | None) -> str:
    from corefine.it.model import IT_MODEL_FORMAT

    return _verified(IT_MODEL_FORMAT, model_part(folder, "it"))


def _describe_coref_model(folder: Path | None) -> str:
    """The shipped model of speakers serves every coreference model."""
    from corefine.link.model import load_coref_model
    from corefine.speakers.model import SPEAKER_MODEL_FOLDER, SPEAKER_MODEL_FORMAT

    SPEAKER_MODEL_FORMAT.open(SPEAKER_MODEL_FOLDER, checksums=True)
    return f"checksum {load_coref_model(folder).checksum[:12]}"


def _describe_encoder(folder: Path | None) -> str:
    from corefine.encode.folder import ENCODER_FORMAT

    return _verified(ENCODER_FORMAT, model_part(folder, "encoder"))


def _verified(stored: StoredFormat, folder: Path) -> str:
    stored.open(folder, checksums=True)
    return f"checksum {stored.checksum(folder)[:12]}"


def _resolve_sentence(index: Path | None, model: Path | None) -> str:
    # The readers and writers of a run load libraries too.
    importlib.import_module("corefine.run.collection")
    resolution = try_engine(Settings(index=index, model=model).load_engine())
    return f"resolved, with {len(resolution.mentions)} mentions"


def _describe_code_cache() -> Path:
    from corefine.numeric.compiled import cache_folder

    if folder := cache_folder():
        return folder
    raise CorefineError(
        "No folder for compiled code can be written, so each start may be slow. Set NUMBA_CACHE_DIR to one."
    )


def _describe_lucene() -> str:
    from corefine.index.engines.lucene_jvm import lucene_version
    from corefine.install.java import find_java

    return f"{lucene_version()} on {find_java()}"
