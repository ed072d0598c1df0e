"""What a user has said is right or wrong in the results, and the file that holds it."""

from corefine.corrections.file import append_correction, read_corrections, remove_correction
from corefine.corrections.kinds import SAMPLES, Correction, Words

__all__ = ["SAMPLES", "Correction", "Words", "append_correction", "read_corrections", "remove_correction"]
