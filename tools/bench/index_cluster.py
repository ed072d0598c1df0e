"""For bench_index.py: what each step of a build on Dask costs the workers, and the command's own process."""

import gzip
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import psutil

from corefine.evaluate.markdown import markdown_table
from corefine.index.building import shards
from corefine.index.building.build import Recipe, build_index
from corefine.index.building.resources import Resources
from corefine.index.building.union import FAN_IN
from corefine.workers.progress import Silent

_RECORD = (
    b"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/%d\r\n"
    b"Content-Length: %d\r\n\r\n"
)


class StepMeter(Silent):
    def __init__(self, workers: list[psutil.Process]) -> None:
        self._groups = workers, [psutil.Process()]
        self._step, self._before = "", self._used()
        self.costs: dict[str, np.ndarray] = {}

    def start(self, task: str, total: float | None = None, unit: str = "") -> None:
        if self._step:
            self.costs[self._step] = self._used() - self._before
        self._step, self._before = task, self._used()

    def _used(self) -> np.ndarray:
        """For each group: CPU seconds, and the megabytes that it read and wrote."""
        return np.concatenate([np.sum(list(map(_cost, group)), axis=0) for group in self._groups])


def _cost(process: psutil.Process) -> tuple[float, float]:
    cpu, io = process.cpu_times(), process.io_counters()
    return cpu.user + cpu.system, (io.read_chars + io.write_chars) / 1e6


def write_crawl(texts: Iterable[str], folder: Path) -> int:
    """WET files, as many as the last sort takes at once. Returns the bytes of text."""
    folder.mkdir()
    size = 0
    for number, body in enumerate(map(str.encode, texts)):
        with (folder / f"{number % FAN_IN}.warc.wet.gz").open("ab") as file:
            file.write(gzip.compress(_RECORD % (number, len(body)) + body + b"\r\n\r\n", 6))
        size += len(body)
    return size


def measure_cluster(texts: Iterable[str], scratch: Path) -> str:
    from distributed import LocalCluster

    size = write_crawl(texts, scratch / "crawl")
    shards._SHARD_BYTES = 1  # Each file is a task, as a real one would be.
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        resources = Resources(scheduler=cluster.scheduler_address)
        build_index(Recipe(sorted((scratch / "crawl").iterdir())[:16]), scratch / "warm-cluster", resources)
        meter = StepMeter([psutil.Process(worker.pid) for worker in cluster.workers.values()])
        index = build_index(Recipe([scratch / "crawl"]), scratch / "cluster", resources, progress=meter)
        meter.start("")
    table = sum(file["bytes"] for file in index.manifest["files"].values())
    header = [
        "Workers, CPU s",
        "Workers read and write, MB",
        "The command, CPU s",
        "The command reads and writes, MB",
    ]
    return markdown_table(
        [f"{size / 1e6:.0f} MB of text, {table / 1e6:.0f} MB of table", *header],
        ([step, *(f"{cost:,.1f}" for cost in costs)] for step, costs in meter.costs.items()),
    )
