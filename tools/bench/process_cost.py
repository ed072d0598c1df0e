"""What one command costs, for the benchmarks."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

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
    """Of the largest process."""


def measure(*command: object) -> Cost:
    ran = subprocess.run([sys.executable, "-c", _METER, *map(str, command)], capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{command[0]} failed:\n{ran.stderr[-2000:]}")
    cpu, wall, peak = map(float, ran.stdout.split())
    return Cost(cpu, wall, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10))
