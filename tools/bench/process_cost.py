"""What one command costs, for the benchmarks."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil

COREFINE = Path(sys.executable).with_name("corefine")

# A child's peak memory starts from its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float
    """Of the largest process, unless the workers were watched."""


def warm_up() -> None:
    """Python and Numba compile once for each installation, which is not what is being timed. Later
    processes get one thread each."""
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    compileall.compile_dir(Path(find_spec("corefine").origin).parent, quiet=1)
    for options in ([], ["--fast"]):
        measure(COREFINE, "resolve", Path(__file__).parents[2] / "examples", "-o", "-", *options)


def measure(*command: object, with_workers: bool = False) -> Cost:
    """`with_workers` gives the peak of the process and its workers together, sampled 20 times a second."""
    together = 0
    with tempfile.TemporaryFile() as log:
        arguments = [sys.executable, "-c", _METER, *map(str, command)]
        meter = psutil.Popen(arguments, stdout=subprocess.PIPE, stderr=log)
        while with_workers and meter.poll() is None:
            with suppress(psutil.NoSuchProcess):
                together = max(
                    together, sum(each.memory_info().rss for each in meter.children(recursive=True))
                )
            time.sleep(0.05)
        figures, _ = meter.communicate()
        if meter.returncode:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    cpu, wall, largest = map(float, figures.split())
    return Cost(cpu, wall, max(together, largest * (1 if sys.platform == "darwin" else 1024)) / 2**20)
