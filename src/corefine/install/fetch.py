"""Packages from conda-forge and PyPI, by name."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Collection, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from corefine.errors import CorefineError
from corefine.storage.files import published, remove

CHANNEL = "conda-forge"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` if the block ends well."""
    with published(folder, racing=True) as new:
        try:
            new.mkdir(parents=True)
        except PermissionError as error:
            raise CorefineError(
                f"{folder.parent} is not writable. Install corefine in a virtual environment of your own."
            ) from error
        yield new
        remove(folder)


def conda_unpack(spec: str, folder: Path) -> None:
    """Unpack the newest package that matches `spec`, without its dependencies."""
    from rattler import Client, Gateway, Subdir
    from rattler.package_streaming import download_and_extract

    async def unpack() -> None:
        found = await Gateway().query([CHANNEL], [Subdir.current(), "noarch"], [spec], recursive=False)
        records = [record for records in found for record in records]
        if not records:
            raise CorefineError(
                f"{CHANNEL} has no {spec} for {Subdir.current()}. See docs/guides/install.md."
            )
        newest = max(records, key=lambda record: (record.version, record.build_number))
        await download_and_extract(Client.default_client(), newest.url, folder, newest.sha256)

    _complete(unpack(), spec)


def conda_install(spec: str, prefix: Path, *, only: Collection[str]) -> None:
    """Install those of `spec` and its dependencies that are named in `only`."""
    from rattler import VirtualPackage, install, solve

    async def solve_and_link() -> None:
        records = await solve([CHANNEL], [spec], virtual_packages=VirtualPackage.detect())
        wanted = [record for record in records if record.name.normalized in only]
        await install(wanted, prefix, show_progress=False, execute_link_scripts=False)

    _complete(solve_and_link(), spec)


def _complete(fetching: Coroutine[None, None, None], spec: str) -> None:
    import asyncio  # slow to import, and every command that parses imports this module

    try:
        asyncio.run(fetching)
    except CorefineError:
        raise
    except Exception as error:  # rattler's errors have no base class of their own
        cause = " ".join(str(error).split())
        raise CorefineError(
            f"Could not fetch {spec} from {CHANNEL} ({cause}). Check the network, or install from a bundle."
        ) from error


def pip(*arguments: str | Path) -> None:
    run([sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments], "Check the network.")


def run(command: Sequence[str | Path], advice: str, environment: Mapping[str, str] | None = None) -> None:
    """Run a set-up step quietly. If it fails, keep its output in a file that the error names."""
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env={**os.environ, **(environment or {})}
    )
    if result.returncode:
        with tempfile.NamedTemporaryFile(prefix="corefine-setup-", suffix=".log", delete=False) as log:
            log.write(result.stdout)
        raise CorefineError(f"`{' '.join(map(str, command))}` failed; its output is in {log.name}. {advice}")
