"""Put measured tables into the manual, between `<!-- figures: NAME -->` and `<!-- end -->`."""

import platform
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from corefine.workers.pool import usable_cores

ROOT = Path(__file__).parents[2]
_MEASURED_TABLE = re.compile(r"(\S.*?^(Measured on [^\n]*))", re.DOTALL | re.MULTILINE)


def write_table(name: str, markdown: str, root: Path = ROOT) -> None:
    _rewrite_block(name, lambda _: markdown, root)


def write_speed_table(name: str, markdown: str, machine: str, root: Path = ROOT) -> None:
    """A block holds a table measured with VNNI and one without. This replaces the one of its own kind."""

    def merged(old: str) -> str:
        found = [*_MEASURED_TABLE.findall(old), (f"{markdown}\n\n{machine}", machine)]
        by_kind = {"with VNNI" in caption: table for table, caption in found}
        return "\n\n".join(by_kind[kind] for kind in sorted(by_kind, reverse=True))

    _rewrite_block(name, merged, root)


def _rewrite_block(name: str, rewrite: Callable[[str], str], root: Path) -> None:
    """The block may be in the README or on any page under docs/, and must be there once."""
    block = re.compile(rf"(<!-- figures: {re.escape(name)} -->\n)(.*?)(<!-- end -->)", re.DOTALL)
    texts = {
        page: page.read_text(encoding="utf-8") for page in (root / "README.md", *root.glob("docs/**/*.md"))
    }
    pages = [page for page, text in texts.items() for _ in block.finditer(text)]
    if len(pages) != 1:
        sys.exit(
            f"The manual has {len(pages)} blocks that open with <!-- figures: {name} -->, and needs one."
        )
    text = block.sub(lambda found: f"{found[1]}\n{rewrite(found[2])}\n\n{found[3]}", texts[pages[0]])
    pages[0].write_text(text, encoding="utf-8")


def add_write_option(parser: ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="also put the tables into the manual")


def publish_speed(name: str, markdown: str, write: bool) -> None:
    """Print a benchmark's table with the machine that it ran on, and perhaps write it."""
    machine = this_machine()
    print(f"<!-- figures: {name} -->\n\n{markdown}\n\n{machine}\n\n<!-- end -->\n", flush=True)
    if write:
        write_speed_table(name, markdown, machine)


def this_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    processor = describe_processor(cpuinfo.read_text(encoding="utf-8") if cpuinfo.exists() else "")
    return f"Measured on {processor}; {usable_cores()} cores, Python {platform.python_version()}."


def describe_processor(cpuinfo: str) -> str:
    """From the text of /proc/cpuinfo. VNNI is the x86 instruction that the encoder gains most from."""
    fields = dict(re.findall(r"^(model name|flags)\s*: (.*)$", cpuinfo, re.MULTILINE))
    name, flags = fields.get("model name", platform.machine()), set(fields.get("flags", "").split())
    if not flags:
        return f"{name}, not known to have VNNI"
    if flags & {"avx512_vnni", "avx_vnni"}:
        return f"{name} with VNNI"
    return f"{name} with {'AVX2' if 'avx2' in flags else 'no AVX2'} and no VNNI"
