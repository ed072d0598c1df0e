"""Build an uncut encoder from pretrained models: teachers, their labels, the student, and its export.

Each teacher and the labels are kept in a work folder once they are whole, so a rerun goes on from there.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from encoder.distil import batches_by_length, distil, label
from encoder.pretrained import Model
from encoder.teach import DROPOUT, Lesson, teach

from corefine.storage.files import published
from corefine.train.encoder.export import export_encoder
from corefine.workers.progress import SILENT, Progress


@dataclass(frozen=True)
class Teacher:
    base: str
    rate: float
    steps: int


@dataclass(frozen=True)
class Recipe:
    teachers: tuple[Teacher, ...] = (
        Teacher("answerdotai/ModernBERT-large", 7e-5, 2450),
        Teacher("answerdotai/ModernBERT-large", 5e-5, 2480),
        Teacher("FacebookAI/roberta-base", 4e-5, 3400),
    )
    student: str = "sentence-transformers/all-MiniLM-L12-v2"
    """An uncased BERT."""
    rate: float = 3.5e-4
    passes: int = 11
    batch_chars: int = 120_000
    workers: int = 6
    """Processes that cut passages into pieces."""


def build_encoder(
    recipe: Recipe,
    lessons: Callable[[], Sequence[Lesson]],
    passages: Callable[[], Sequence[str]],
    work: Path,
    folder: Path,
    progress: Progress = SILENT,
) -> None:
    """On a GPU if there is one. The data is read only if a step that needs it is still to do."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # cuDNN's attention plans anew for every shape of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    lessons, labels = cache(lessons), work / "labels"
    teachers = [work / f"teacher-{number}" for number in range(1, len(recipe.teachers) + 1)]
    # What can be missing is read before the hours of training.
    torch.manual_seed(0)
    student = Model.pretrained(recipe.student, 0.0)
    batches = [] if labels.exists() else batches_by_length(passages(), recipe.batch_chars)
    for seed, (teacher, place) in enumerate(zip(recipe.teachers, teachers, strict=True), start=1):
        if not place.exists():
            torch.manual_seed(seed)
            model = Model.pretrained(teacher.base, DROPOUT)
            teach(model, lessons(), teacher.steps, teacher.rate, seed, device, progress)
            with published(place) as partial:
                model.save(partial)
            del model
    if not labels.exists():
        progress.start("Labelling", len(batches), "batches")
        with published(labels) as partial:
            partial.mkdir(exist_ok=True)
            found = label(list(map(Model.load, teachers)), student.batcher, batches, device, recipe.workers)
            for number, targets in enumerate(found):
                torch.save(targets, partial / f"{number:06}.pt")
                progress.advance(1)
    torch.manual_seed(0)
    distil(student.network, sorted(labels.iterdir()), recipe.passes, recipe.rate, device, progress)
    export_encoder(student.network, student.batcher, folder, {"base": recipe.student})
