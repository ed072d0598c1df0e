import gzip
import subprocess
import sys
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
from filelock import FileLock

from corefine.crawl import transfer
from corefine.crawl.download import download_crawl
from corefine.crawl.transfer import Server
from corefine.errors import CorefineError
from corefine.read.inputs import find_inputs
from corefine.read.reader import read_documents

CRAWL = "CC-MAIN-2025-33"
LISTING = f"crawl-data/{CRAWL}/wet.paths.gz"
PATHS = [f"crawl-data/{CRAWL}/segments/1.5/wet/part-{number}.warc.wet.gz" for number in range(5)]
COMMAND = [sys.executable, "-c", "from corefine.cli.main import main; main()", "crawl", CRAWL]


def page_text(number, page):
    return f"It is clear that the ferry number {number} will not sail to the island on day {page}."


def wet_file(number):
    def record(page):
        body = page_text(number, page).encode()
        head = (
            f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/{number}/{page}\r\n"
            f"WARC-Record-ID: <urn:uuid:{number}-{page}>\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        return gzip.compress(head.encode() + body + b"\r\n\r\n", mtime=0)

    return record(0) + record(1)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, path = self.server, self.path.lstrip("/")
        host.requests[path].append(time.monotonic())
        fault = host.faults[path].pop(0) if host.faults[path] else None
        body = host.files.get(path)
        if body is None or isinstance(fault, int):
            self.send_response(fault or 404)
            if fault == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            return
        if fault == "hang up":
            return
        sent = {
            "cut": body[:-20],
            "stall": body[:-20],
            "cut between records": body[: body.rfind(b"\x1f\x8b\x08")],
            "cut, no length": body[:-20],
            "flipped": body[:-6] + bytes([body[-6] ^ 1]) + body[-5:],
            "web page": gzip.compress(b"<html>Sign in</html>"),
            "empty": b"",
        }.get(fault, body)
        self.send_response(200)
        if fault != "cut, no length":
            self.send_header("Content-Length", len(sent if fault in ("web page", "empty") else body))
        self.end_headers()
        self.wfile.write(sent)
        if fault == "stall":
            host.stalling.set()
            self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {path: wet_file(number) for number, path in enumerate(PATHS)}
        server.files[LISTING] = gzip.compress("\n".join(PATHS).encode() + b"\n")
        server.faults, server.requests = defaultdict(list), defaultdict(list)
        server.stalling = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(transfer.time, "sleep", waited.append)
    return waited


def download(host, folder, n_files=2, crawl=CRAWL, retries=3, **options):
    return download_crawl(crawl, n_files, folder, server=Server(host.url, retries), **options)


def test_the_folder_holds_just_the_files_asked_for_and_they_can_be_read(host, tmp_path):
    done = download(host, tmp_path, skip=1)
    assert find_inputs([tmp_path]) == done.files
    texts = [document.text for file in done.files for document in read_documents(file)]
    assert texts == [page_text(number, page) for number in (1, 2) for page in (0, 1)]


@pytest.mark.parametrize(
    "fault",
    [503, 500, "hang up", "cut", "cut between records", "cut, no length", "flipped", "web page", "empty"],
)
def test_a_passing_fault_is_retried(host, tmp_path, waits, fault):
    host.faults[PATHS[0]] = [fault, fault]
    done = download(host, tmp_path)
    assert [file.read_bytes() for file in done.files] == [wet_file(0), wet_file(1)]
    assert (done.retries, done.failed, waits) == (2, {}, [1, 1.5])


def test_the_server_may_ask_for_a_longer_wait(host, tmp_path, waits):
    host.faults[LISTING] = [429]
    download(host, tmp_path)
    assert waits == [7]


def test_a_file_that_keeps_failing_is_named_and_the_rest_kept(host, tmp_path, waits):
    host.faults[PATHS[0]] = ["flipped"] * 9
    done = download(host, tmp_path)
    assert done.failed == {"part-0.warc.wet.gz": "the file arrived damaged, after 3 retries"}
    assert len(host.requests[PATHS[0]]) == 4
    assert [path.name for path in tmp_path.glob("*part*")] == ["part-1.warc.wet.gz"]


def test_a_server_that_is_down_is_left_alone(host, tmp_path, waits):
    host.faults.update({path: [503] * 9 for path in PATHS})
    done = download(host, tmp_path, 5)
    assert (len(done.failed), done.not_tried, PATHS[3] in host.requests) == (3, 2, False)


def test_403_stops_at_once(host, tmp_path):
    host.faults[PATHS[0]] = [403]
    with pytest.raises(CorefineError, match="403"):
        download(host, tmp_path)
    assert {path: len(times) for path, times in host.requests.items()} == {LISTING: 1, PATHS[0]: 1}


def test_a_second_run_fetches_what_is_missing_or_damaged_and_deletes_nothing(host, tmp_path):
    first = download(host, tmp_path)
    first.files[1].write_bytes(b"notes")
    (tmp_path / "part-2.warc.wet.gz").write_bytes(wet_file(2))
    done = download(host, tmp_path, 4)
    assert [file.read_bytes() for file in done.files] == [wet_file(number) for number in range(4)]
    assert [len(host.requests[path]) for path in PATHS] == [1, 2, 0, 1, 0]
    assert [path.read_bytes() for path in done.set_aside] == [b"notes"]


def test_files_of_one_name_in_two_segments_are_both_kept(host, tmp_path):
    twin = PATHS[0].replace("1.5", "2.5")
    host.files |= {twin: wet_file(9), LISTING: gzip.compress(f"{PATHS[0]}\n{twin}\n".encode())}
    assert [file.read_bytes() for file in download(host, tmp_path).files] == [wet_file(0), wet_file(9)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"crawl": "2025-33"}, "not the name of a crawl"),
        ({"crawl": "cc-main-2025-34"}, "has no crawl CC-MAIN-2025-34"),
        ({"n_files": 6}, "has 5 files, not 6"),
    ],
)
def test_a_wrong_request_is_explained(host, tmp_path, options, message):
    with pytest.raises(CorefineError, match=message):
        download(host, tmp_path, **options)


def test_a_listing_cannot_name_a_place_outside_the_folder(host, tmp_path):
    host.files[LISTING] = gzip.compress(b"../part.gz\n")
    with pytest.raises(CorefineError, match="no WET file"):
        download(host, tmp_path, 1)


def test_two_downloads_do_not_share_a_folder(host, tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(CorefineError, match="Another download"):
        download(host, tmp_path)


def test_the_command_resumes_after_a_kill_and_waits_a_second_between_tries(host, tmp_path):
    command = [*COMMAND, "--files", "3", "-o", tmp_path, "--base-url", host.url]
    host.faults[PATHS[1]] = ["stall", 503]
    with subprocess.Popen(command) as killed:
        assert host.stalling.wait(60)
        killed.kill()
    assert [path.name for path in find_inputs([tmp_path])] == ["part-0.warc.wet.gz"]

    del host.files[PATHS[2]]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout.split() == [str(tmp_path / f"part-{number}.warc.wet.gz") for number in (0, 1)]
    assert "Skipped part-2.warc.wet.gz: status 404" in result.stderr
    assert "2 of 3 files" in result.stderr
    assert result.returncode == 1
    assert [later - earlier >= 1 for earlier, later in pairwise(host.requests[PATHS[1]][1:])] == [True]
