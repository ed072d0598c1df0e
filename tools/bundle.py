"""Write one archive that installs corefine on a machine with no network. `make bundle` runs this."""

import argparse
import io
import json
import platform
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from corefine.cli.console import say
from corefine.errors import CorefineError
from corefine.index.store import open_index
from corefine.index.table.layout import INDEX_FORMAT
from corefine.install import java, kenlm_tools, requirements
from corefine.install.fetch import pip
from corefine.storage.files import published
from corefine.storage.manifest import sha256_of
from corefine.storage.shipped import MODEL_PARTS

CHECKOUT = Path(__file__).resolve().parent.parent
TOP = "corefine-bundle"

Contents = dict[str, Path]
"""Files and folders to pack, by their names in the archive."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--index", type=Path, help="an index to carry besides the starter index")
    parser.add_argument("--model", type=Path, help="models to carry besides the shipped ones")
    parser.add_argument(
        "--lucene", action="store_true", help="Java and Pyserini, even if the index has no use"
    )
    parser.add_argument("--lm", action="store_true", help="KenLM, even if the index has no use for it")
    parser.add_argument("--force", action="store_true", help="replace an earlier bundle")
    options = parser.parse_args()
    try:
        write_bundle(**vars(options))
    except (CorefineError, OSError) as error:
        sys.exit(f"bundle: {error}")
    say(f"Wrote {options.archive} ({options.archive.stat().st_size / 1e6:,.0f} MB). To install it:")
    say(f"  tar xf {options.archive.name} && python3 {TOP}/install.py corefine")


def write_bundle(
    archive: Path, index: Path | None, model: Path | None, lucene: bool, lm: bool, force: bool
) -> None:
    if archive.exists() and not is_bundle(archive):
        raise CorefineError(f"{archive} exists and is not a bundle. Choose another name with BUNDLE=.")
    if archive.exists() and not force:
        raise CorefineError(f"{archive} exists. Choose another name with BUNDLE=, or add FORCE=1.")
    contents = {"install.py": Path(__file__).with_name("bundle_install.py")}
    if index:
        manifest = open_index(index, verify=True).manifest
        contents |= {
            f"index/{name}": index / name for name in (INDEX_FORMAT.manifest_name, *manifest["files"])
        }
        lucene, lm = lucene or bool(manifest.get("lucene")), lm or bool(manifest.get("lm"))
    if model:
        contents |= model_contents(model)
    contents |= fetched_contents(lucene, lm)
    extras = ["cluster", "documents", "serve", *(["lucene"] if lucene else [])]
    with tempfile.TemporaryDirectory() as name:
        say("Collecting wheels...")
        wheels = Path(name)
        pip("wheel", "-w", wheels, "-c", CHECKOUT / "constraints.txt", f"{CHECKOUT}[{','.join(extras)}]")
        say("Packing...")
        pack(archive, {**contents, "wheels": wheels}, extras)


def is_bundle(archive: Path) -> bool:
    try:
        with tarfile.open(archive) as tar:
            return (first := tar.next()) is not None and first.name == f"{TOP}/bundle.json"
    except tarfile.TarError:
        return False


def model_contents(model: Path) -> Contents:
    parts = {f"model/{part}": model / part for part in MODEL_PARTS if (model / part).is_dir()}
    if not parts:
        raise CorefineError(f"{model} holds no models. Name a folder that `corefine train` wrote.")
    return parts


def fetched_contents(lucene: bool, lm: bool) -> Contents:
    """What `corefine setup` would fetch: `site` goes to site-packages and `tools` beside it."""
    contents = package_contents(requirements.MODEL.provide(say).parent)
    if lucene:
        requirements.JAVA.provide(say)
        contents |= {"tools/java": java.PREFIX, **package_contents(requirements.PYSERINI.provide(say))}
    if lm:
        # Programs found on PATH may need libraries that the other machine lacks.
        if requirements.KENLM.provide(say) != kenlm_tools.HOME:
            kenlm_tools.install_kenlm()
        module = kenlm_tools.find_module()
        contents |= {"tools/kenlm": kenlm_tools.HOME, f"site/{module.name}": module}
    return contents


def package_contents(package: Path) -> Contents:
    folders = package, *package.parent.glob(f"{package.name}-*.dist-info")
    return {f"site/{folder.name}": folder for folder in folders}


def files_of(contents: Contents) -> Iterator[tuple[str, Path]]:
    for name, top in contents.items():
        if not top.is_dir():
            yield name, top.resolve()
        for path in sorted(top.rglob("*")):
            if (path.is_symlink() or path.is_file()) and "__pycache__" not in path.parts:
                yield f"{name}/{path.relative_to(top).as_posix()}", path


def pack(archive: Path, contents: Contents, extras: list[str]) -> None:
    """Not compressed, since most of what it holds is."""
    facts = {
        "format_version": 1,
        "python": sysconfig.get_python_version(),
        "machine": f"{sys.platform} {platform.machine()}",
        "extras": extras,
    }
    described = json.dumps(facts, indent=1).encode()
    files = dict(files_of(contents))
    sums = "".join(f"{sha256_of(path)}  {name}\n" for name, path in files.items() if not path.is_symlink())
    archive.parent.mkdir(parents=True, exist_ok=True)
    with published(archive) as partial, tarfile.open(partial, "w") as tar:
        for name, data in (("bundle.json", described), ("SHA256SUMS", sums.encode())):
            member = tarfile.TarInfo(f"{TOP}/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
        for name, path in files.items():
            tar.add(path, f"{TOP}/{name}", filter=without_owner)


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    main()
