"""`corefine train`: make a model folder from the shipped models and a user's data, and compare the two."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corefine.encode.encoder import Encoder
from corefine.encode.folder import copy_encoder
from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt
from corefine.index.store import open_index
from corefine.link.model import load_coref_model
from corefine.storage.manifest import StoredFormat
from corefine.storage.own_files import own_files
from corefine.storage.shipped import model_part
from corefine.storage.staging import SEALED_FOLDER, Staging
from corefine.train.boosting import Booster
from corefine.train.coref import PLENTY_OF_LINKS, CorefTrainer, TrainingData
from corefine.train.held_out import Comparison, compare_chains, compare_its, split_documents, split_its
from corefine.train.it import MIN_EXAMPLES, train_it
from corefine.train.own_encoder import fitting_scheme
from corefine.workers.progress import SILENT, Progress

_RECORD = StoredFormat("model", "model.json", 1, "corefine train")
_WORK = ".corefine-next"


@dataclass(frozen=True)
class Request:
    chains: TrainingData | None = None
    its: Sequence[GoldIt] | None = None
    indexes: Sequence[Path] = ()
    fast: bool = False
    fine_tune: bool = False
    """Needs the extra `train`."""
    from_scratch: bool = False
    seed: int = 0


@dataclass
class Outcome:
    comparisons: list[Comparison] = field(default_factory=list)
    n_documents: int = 0
    n_its: int = 0


def train_model(
    request: Request, output: Path, progress: Progress = SILENT, *, force: bool = False
) -> Outcome:
    """The old model stays in `output` until the new one is whole and scored."""
    staging = Staging(output, _WORK, _RECORD.manifest_name, _replaced_files)
    staging.recover()
    parts = _parts_to_replace(request, output, force)
    documents, held_documents = split_documents(request.chains.documents) if request.chains else ([], [])
    its, held_its = split_its(request.its or ())
    if request.its is not None and len(its) < MIN_EXAMPLES:
        raise CorefineError(
            f"{len(its)} examples of 'it' are too few to train on. Give at least {MIN_EXAMPLES}."
        )
    indexes = list(map(open_index, request.indexes)) or [open_index()]
    outcome = Outcome()
    with staging.open() as staged:
        if request.chains:
            data = replace(request.chains, documents=documents)
            _train_chains(request, data, staged, progress)
            outcome.n_documents = len(data.texts)
            outcome.comparisons.append(
                compare_chains(
                    held_documents, staged, progress, singletons=data.marks_singletons, fast=request.fast
                )
            )
        elif not request.fast:
            # The coreference model that stays goes with the encoder beside it.
            source = model_part(output if (output / "coref").exists() else None, "encoder")
            copy_encoder(source, staged / "encoder")
        if request.its is not None:
            encoder = None if request.fast else Encoder(staged / "encoder")
            outcome.n_its = train_it(its, indexes, staged / "it", progress, encoder)
        if held_its:
            index = next(iter(request.indexes), None)
            outcome.comparisons.append(compare_its(held_its, staged, index, progress, fast=request.fast))
        _RECORD.seal(staged, [], {"replaces": parts})
        staging.commit()
    for part in parts:
        if (output / part).is_dir() and not any((output / part).iterdir()):
            (output / part).rmdir()
    return outcome


def _parts_to_replace(request: Request, output: Path, force: bool) -> list[str]:
    """A fast model needs no encoder, but the half that is not trained may."""
    trained = [name for name, data in (("it", request.its), ("coref", request.chains)) if data is not None]
    kept = any((output / name).exists() for name in {"it", "coref"} - set(trained))
    for name in trained if kept else [*trained, "encoder"]:
        if (output / name).exists() and not force:
            raise CorefineError(
                f"{output / name} exists. Choose another folder, or replace the model with --force."
            )
    record = output / _RECORD.manifest_name
    if record.exists() and list(own_files(output, [record.name])) != [record]:
        raise CorefineError(f"{record} would be lost, since a model needs that name. Choose another folder.")
    return trained if kept and request.fast else [*trained, "encoder"]


def _replaced_files(output: Path) -> list[Path]:
    """Each part's manifest goes last, so that it can be read again after a kill."""
    record = json.loads((output / _WORK / SEALED_FOLDER / _RECORD.manifest_name).read_bytes())
    return [
        path for part in record["replaces"] for path in list(own_files(output / part, ["model.json"]))[::-1]
    ]


def _train_chains(request: Request, data: TrainingData, staged: Path, progress: Progress) -> None:
    is_fresh = request.from_scratch or (request.fast and data.n_links >= PLENTY_OF_LINKS)
    start = None if is_fresh else load_coref_model(None, request.fast)
    trainer = CorefTrainer(data, Booster(request.seed), progress, start)
    if request.fast:
        trainer.train(staged)
        return
    shipped, own = model_part(None, "encoder"), staged / "encoder"
    scheme = fitting_scheme(Encoder(shipped), data.documents, trainer.parses)
    if not request.fine_tune:
        copy_encoder(shipped, own, scheme=scheme)
        trainer.train(staged, Encoder(own))
        return

    from corefine.train.encoder.fine_tune import FineTuner

    # The trees must learn how far to trust the encoder on text that is new to it. So some documents join
    # the tuning only after the trees have seen them.
    seen = len(data.documents) * 3 // 4
    tuner = FineTuner(shipped, scheme, request.seed)
    tuner.learn(data.documents[:seen], own, progress)
    trainer.train(staged, Encoder(own), skipped=seen)
    tuner.learn(data.documents[seen:], own, progress)
