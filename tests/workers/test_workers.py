import multiprocessing
import os
import socket
import subprocess
import sys
import time
from itertools import count, islice

import pytest
from distributed import LocalCluster

from corefine.errors import CorefineError
from corefine.workers import pool as workers
from corefine.workers.pool import open_pool

LOCAL = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
CLUSTER = f"""
import time, distributed
cluster = distributed.LocalCluster(n_workers=1, processes=False, **{LOCAL})
print(cluster.scheduler_address, flush=True)
time.sleep(600)
"""


def test_results_keep_the_order_of_the_tasks_and_errors_come_through():
    with open_pool(2) as pool:
        assert list(pool.map(sum, [range(5_000_000), [1], [2]])) == [sum(range(5_000_000)), 1, 2]
        assert set(pool.map(os.getenv, ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"])) == {"1"}
        tasks = count()
        assert len(list(islice(pool.map_unordered(abs, tasks), 3))) == 3
        assert next(tasks) < 10
        with pytest.raises(ValueError, match="invalid literal"):
            list(pool.map(int, ["x"]))


def test_a_dead_worker_is_an_error_and_the_others_are_stopped():
    with pytest.raises(CorefineError, match=r"A worker died \(exit code 3\)"), open_pool(2) as pool:
        sleeping = pool.executor.submit(time.sleep, 3600)
        list(pool.map(os._exit, [3]))
    assert sleeping.done()
    assert not multiprocessing.active_children()


def test_a_pool_that_is_not_used_starts_no_process():
    with open_pool(4):
        assert not multiprocessing.active_children()


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(workers, "SCHEDULER_TIMEOUT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with (
            pytest.raises(CorefineError, match=f"No Dask scheduler answers at {address}"),
            open_pool(1, address),
        ):
            pass


def test_a_scheduler_without_workers(monkeypatch):
    monkeypatch.setattr(workers, "FIRST_WORKER_TIMEOUT_SECONDS", 0.3)
    with (
        LocalCluster(n_workers=0, **LOCAL) as cluster,
        pytest.raises(CorefineError, match="has no workers"),
        open_pool(1, cluster.scheduler_address),
    ):
        pass


def test_a_scheduler_that_is_killed(monkeypatch):
    monkeypatch.setattr(workers, "SCHEDULER_TIMEOUT_SECONDS", 2)
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stdout=subprocess.PIPE, text=True) as cluster:
        try:
            address = cluster.stdout.readline().strip()
            with pytest.raises(CorefineError, match="was lost"), open_pool(1, address) as pool:
                for number in pool.map(abs, count()):
                    if number == 3:
                        cluster.kill()
        finally:
            cluster.kill()
