"""What a user has said is right or wrong in the results, and the file that holds it."""

from corefine.corrections.file import append_correction, read_corrections, remove_correction
from corefine.corrections.fitting import UNAPPLIED, Corrections, Unapplied, fit, misplacement
from corefine.source.correction import SAMPLES, SUBJECTS, Correction, Words

__all__ = [
    "SAMPLES",
    "SUBJECTS",
    "UNAPPLIED",
    "Correction",
    "Corrections",
    "Unapplied",
    "Words",
    "append_correction",
    "fit",
    "misplacement",
    "read_corrections",
    "remove_correction",
]
