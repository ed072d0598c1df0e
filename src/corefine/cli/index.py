"""`corefine index ...`"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefine.cli.console import one_line, progress_bars, say
from corefine.cli.options import Force, IndexFolder, Scheduler, TextColumn, Workers
from corefine.errors import CorefineError
from corefine.workers.garbage import collector_paused, freeze_modules

if TYPE_CHECKING:
    from corefine.index.building.build import Recipe

app = typer.Typer(
    help="Build an index of a corpus and count phrases in it.",
    epilog="Example: corefine index build crawl/ -o index/web",
    no_args_is_help=True,
)

_SKIPPED_SHOWN = 20
_LUCENE_HELP = "Index every phrase with Lucene too."
_LM_HELP = "Estimate a KenLM model too."

Output = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Folder for the new index.")]
Memory = Annotated[str, typer.Option(metavar="SIZE", help="Memory for all local workers together.")]
Exclude = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH", help="Leave out the sentences of this evaluation file or folder. Repeatable."
    ),
]
LmFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Use your own ARPA or KenLM binary model.")]
Folder = Annotated[
    Path | None, typer.Argument(metavar="[DIR]", help="Index.", show_default="the starter index")
]


@app.command(epilog="Example: corefine index build crawl/ -o index/web --exclude test.conllu")
def build(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Files or folders; - is standard input.")
    ],
    output: Output,
    lucene: Annotated[bool, typer.Option("--lucene", help=_LUCENE_HELP)] = False,
    lm: Annotated[bool, typer.Option("--lm", help=_LM_HELP)] = False,
    lm_file: LmFile = None,
    exclude: Exclude = None,
    text_column: TextColumn = "text",
    memory: Memory = "2GB",
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Build an index from crawl files or documents. Run it again to resume."""
    with _importing_builder():
        from corefine.index.building.build import Recipe
        from corefine.index.building.extras import Extras
        from corefine.read.items import ReadOptions

    _refuse_expanded_exclusion(inputs)
    recipe = Recipe(inputs, (), exclude or (), ReadOptions(text_column), Extras(lucene, lm, lm_file))
    _build(recipe, output, memory, workers, scheduler, force)


@contextmanager
def _importing_builder() -> Iterator[None]:
    from corefine.workers.processes import use_one_thread

    use_one_thread()
    with collector_paused():
        yield
    freeze_modules()


def _refuse_expanded_exclusion(inputs: list[Path]) -> None:
    """The shell turns `--exclude gold/*` into one exclusion and many inputs."""
    for option, _, following in zip(sys.argv, sys.argv[1:], sys.argv[2:], strict=False):
        if option == "--exclude" and len(inputs) > 1 and Path(following) in inputs:
            raise CorefineError(
                f"{following} follows --exclude, which takes one path, so it would be indexed. "
                "Exclude its folder, repeat --exclude, or name the inputs before it."
            )


@app.command(epilog="Example: corefine index merge index/web new-files/ -o index/web --force")
def merge(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Unpruned indexes and new input files.")
    ],
    output: Output,
    lucene: Annotated[bool | None, typer.Option(help=_LUCENE_HELP, show_default="if an index has it")] = None,
    lm: Annotated[bool | None, typer.Option(help=_LM_HELP, show_default="if an index has it")] = None,
    lm_file: LmFile = None,
    text_column: TextColumn = "text",
    memory: Memory = "2GB",
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Join indexes, or add new files to one. A sentence that they share counts once."""
    with _importing_builder():
        from corefine.index.building.merge import merge_recipe
        from corefine.read.items import ReadOptions

    recipe = replace(merge_recipe(paths, lucene, lm, lm_file), options=ReadOptions(text_column))
    _build(recipe, output, memory, workers, scheduler, force)


def _build(
    recipe: "Recipe", output: Path, memory: str, workers: int | None, scheduler: str | None, force: bool
) -> None:
    from corefine.index import summary
    from corefine.index.building.build import build_index
    from corefine.index.building.resources import Resources, parse_memory

    resources = Resources(workers, parse_memory(memory), scheduler)
    if not scheduler and resources.processes < resources.wanted:
        say(f"--memory {memory} allows {resources.processes} of {resources.wanted} worker processes.")
    with progress_bars() as progress:
        index = build_index(recipe, output, resources, force=force, progress=progress)
    for line in islice(summary.skipped(index), _SKIPPED_SHOWN):
        say(f"Skipped {line}")
    if index.manifest["drops"]["unreadable"] > _SKIPPED_SHOWN:
        say(f"`corefine index info {output}` names all that was skipped.")
    say(f"Wrote {output}: {summary.headline(index)}.")
    say(f"Dropped: {'; '.join(summary.drops(index))}.")


@app.command(epilog="""Example: corefine index count "it is|was|'s a|an shame that" """)
def count(
    patterns: Annotated[list[str], typer.Argument(metavar="PATTERN...", help="Quote each pattern.")],
    index: IndexFolder = None,
    backend: Annotated[Literal["ngram", "lucene"], typer.Option(help="Lucene counts any phrase.")] = "ngram",
) -> None:
    """Print COUNT<TAB>PATTERN. Spaces separate slots, | alternatives, and _ joins an alternative's words."""
    from corefine.index.store import open_index

    counter = open_index(index).counter(backend)
    failed = False
    for pattern in patterns:
        try:
            print(f"{counter.count(pattern)}\t{one_line(pattern)}")
        except CorefineError as error:
            say(f"corefine: {error}")
            failed = True
    raise typer.Exit(int(failed))


@app.command(epilog="""Example: corefine index search "a|the blue whale" --index index/web""")
def search(
    pattern: Annotated[str, typer.Argument(help="A pattern, as for `count`.")],
    index: IndexFolder = None,
    limit: Annotated[int, typer.Option(min=1, help="Sentences to show.")] = 20,
) -> None:
    """Print URL<TAB>SENTENCE for the sentences that match. Needs an index built with --lucene."""
    from corefine.index.store import open_index

    lucene = open_index(index).lucene
    hits = lucene.search(pattern, limit)
    for hit in hits:
        print(f"{one_line(hit.url)}\t{one_line(hit.text)}")
    say(f"Showed {len(hits):,} of {lucene.count(pattern):,} matching sentences.")


@app.command(epilog="Example: corefine index info index/web")
def info(folder: Folder = None, index: IndexFolder = None) -> None:
    """Show an index's size, parts, sources and drops."""
    from corefine.index.store import open_index
    from corefine.index.summary import describe

    for line in describe(open_index(folder or index)):
        print(line)


@app.command(epilog="Example: corefine index verify index/web")
def verify(folder: Folder = None, index: IndexFolder = None) -> None:
    """Check every file of an index against its checksum."""
    from corefine.index.store import open_index

    opened = open_index(folder or index, verify=True)
    print(f"{opened.folder}: all {len(opened.manifest['files'])} files match their checksums.")


@app.command(epilog="Example: corefine index prune index/web -o index/web-small --min-count 5 --short 3")
def prune(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An unpruned index.")],
    output: Output,
    min_count: Annotated[int, typer.Option(help="Keep longer phrases that occur this often.")] = 2,
    short: Annotated[int, typer.Option(help="Keep every phrase of up to this many tokens.")] = 5,
    after: Annotated[int, typer.Option(help="Keep at most this many tokens from the anchor on.")] = 8,
    keep_lm: Annotated[bool, typer.Option("--keep-lm", help="Copy the language model too.")] = False,
    force: Force = False,
) -> None:
    """Make a small index to carry. The phrases that it keeps have their exact counts."""
    with _importing_builder():
        from corefine.index.building.prune import prune_index
        from corefine.index.summary import headline

    with progress_bars() as progress:
        index = prune_index(
            folder,
            output,
            min_count=min_count,
            short=short,
            after=after,
            keep_lm=keep_lm,
            force=force,
            progress=progress,
        )
    say(f"Wrote {output}: {headline(index)}.")
