"""`corefine train`: make a model folder from an earlier model and a user's data, and compare the two."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from corefine.encode.encoder import Encoder
from corefine.encode.folder import copy_encoder
from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt
from corefine.evaluate.marks import MarkedDocument
from corefine.index.store import open_index
from corefine.link.model import PARSER_LINKER, load_coref_model, save_coref_model
from corefine.pipeline import load
from corefine.storage.manifest import StoredFormat
from corefine.storage.own_files import own_files
from corefine.storage.shipped import encoder_beside, model_part
from corefine.storage.staging import SEALED_FOLDER, Staging
from corefine.train.boosting import Booster
from corefine.train.coref import PLENTY_OF_LINKS, CorefTrainer, TrainingData
from corefine.train.held_out import Comparison, compare_chains, compare_its, split_documents, split_its
from corefine.train.it import MIN_EXAMPLES, train_it
from corefine.train.own_encoder import fitting_scheme
from corefine.train.teaching import Taught, check_enough, teach
from corefine.workers.progress import SILENT, Progress

_RECORD = StoredFormat("model", "model.json", 1, "corefine train")
_WORK = ".corefine-next"
_OLDEST_EXTENSIBLE = 3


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
    marks: Sequence[MarkedDocument] | None = None
    start: Path | None = None
    """The user's model to go on from."""

    @property
    def teaches_links(self) -> bool:
        return self.chains is not None or self.marks is not None


@dataclass
class Outcome:
    comparisons: list[Comparison] = field(default_factory=list)
    n_documents: int = 0
    n_its: int = 0
    taught: Taught | None = None


def train_model(
    request: Request, output: Path, progress: Progress = SILENT, *, force: bool = False
) -> Outcome:
    """The old model stays in `output` until the new one is whole and scored."""
    staging = Staging(output, _WORK, _RECORD.manifest_name, _replaced_files)
    staging.recover()
    request = _fitted_to_start(request)
    parts = _parts_to_replace(request, output, force)
    documents, held_documents = split_documents(request.chains.documents) if request.chains else ([], [])
    if request.marks is not None:
        check_enough(request.marks)
    its, held_its = split_its(request.its or ())
    if request.its is not None and len(its) < MIN_EXAMPLES:
        raise CorefineError(
            f"{len(its)} examples of 'it' are too few to train on. Give at least {MIN_EXAMPLES}."
        )
    indexes = list(map(open_index, request.indexes)) or [open_index()]
    index, outcome = next(iter(request.indexes), None), Outcome()
    with staging.open() as staged:
        if "it" in parts and request.its is None:
            shutil.copytree(model_part(request.start, "it"), staged / "it", copy_function=shutil.copyfile)
        if request.chains:
            data = replace(request.chains, documents=documents)
            _train_chains(request, data, staged, progress)
            outcome.n_documents = len(data.sources)
        else:
            _copy_links(request, output, staged, "coref" in parts)
        if request.its is not None:
            encoder = None if request.fast else Encoder(staged / "encoder")
            outcome.n_its = train_it(its, indexes, staged / "it", progress, encoder)
        earlier = partial(load, index, request.start, fast=request.fast)
        if request.marks is not None:
            outcome.taught = teach(request.marks, staged, index, earlier(), request.seed, progress)
            outcome.comparisons.append(outcome.taught.comparison)
        if request.chains:
            new = load(index, staged, fast=request.fast)
            outcome.comparisons.append(
                compare_chains(held_documents, new, earlier(), progress, singletons=data.marks_singletons)
            )
        if held_its:
            outcome.comparisons.append(
                compare_its(held_its, staged, request.start, index, progress, fast=request.fast)
            )
        _RECORD.seal(staged, [], {"replaces": parts})
        staging.commit()
    for part in parts:
        if (output / part).is_dir() and not any((output / part).iterdir()):
            (output / part).rmdir()
    return outcome


def _fitted_to_start(request: Request) -> Request:
    """A model that does without the encoder goes on without it."""
    if request.start is None:
        return request
    if request.from_scratch:
        raise CorefineError("--model builds on a model, and --from-scratch on none. Leave out one of them.")
    load(model=request.start, fast=request.fast)
    start = load_coref_model(request.start, request.fast)
    if request.chains and start.details["format_version"] < _OLDEST_EXTENSIBLE:
        raise CorefineError(
            f"{request.start} is from an early release: it can learn from marks, but not from whole "
            "annotation. Leave out --model, and name its training files beside the new ones."
        )
    is_fast = start.linker == PARSER_LINKER and not (request.start / "encoder").exists()
    return replace(request, fast=request.fast or is_fast)


def _parts_to_replace(request: Request, output: Path, force: bool) -> list[str]:
    """A fast model needs no encoder, but the half that is not trained may."""
    is_trained = {"it": request.its is not None, "coref": request.teaches_links}
    start = request.start
    trained = [name for name in is_trained if is_trained[name] or (start and (start / name).exists())]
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


def _copy_links(request: Request, output: Path, staged: Path, replaces_coref: bool) -> None:
    """A coreference model that is not trained anew goes with the encoder beside it."""
    holder = output if (output / "coref").exists() and not replaces_coref else request.start
    if replaces_coref:
        start = load_coref_model(holder, request.fast)
        details = start.details | {"linker": start.linker, "extends": start.checksum}
        save_coref_model(staged, start.texts(), start.arrays, details)
    if not request.fast:
        copy_encoder(encoder_beside(model_part(holder, "coref")), staged / "encoder")


def _replaced_files(output: Path) -> list[Path]:
    """Each part's manifest goes last, so that it can be read again after a kill."""
    record = json.loads((output / _WORK / SEALED_FOLDER / _RECORD.manifest_name).read_bytes())
    return [
        path for part in record["replaces"] for path in list(own_files(output / part, ["model.json"]))[::-1]
    ]


def _train_chains(request: Request, data: TrainingData, staged: Path, progress: Progress) -> None:
    is_plenty = request.fast and not request.start and data.n_links >= PLENTY_OF_LINKS
    start = None if request.from_scratch or is_plenty else load_coref_model(request.start, request.fast)
    trainer = CorefTrainer(data, Booster(request.seed), progress, start)
    if request.fast:
        trainer.train(staged)
        return
    earlier, own = encoder_beside(model_part(request.start, "coref")), staged / "encoder"
    scheme = fitting_scheme(Encoder(earlier), data.documents, trainer.parses)
    if not request.fine_tune:
        copy_encoder(earlier, own, scheme=scheme)
        trainer.train(staged, Encoder(own))
        return

    from corefine.train.encoder.fine_tune import FineTuner

    # The trees must learn how far to trust the encoder on text that is new to it. So some documents join
    # the tuning only after the trees have seen them.
    seen = len(data.documents) * 3 // 4
    tuner = FineTuner(earlier, scheme, request.seed, sum(len(each.text) for each in data.documents))
    tuner.learn(data.documents[:seen], own, progress)
    trainer.train(staged, Encoder(own), skipped=seen)
    tuner.learn(data.documents[seen:], own, progress)
