import pytest
from bench.figure_blocks import describe_processor, write_table

BLOCK = "<!-- figures: {} -->\nold\n<!-- end -->\n"


@pytest.fixture
def page(tmp_path):
    (tmp_path / "README.md").write_text(BLOCK.format("headline"))
    (tmp_path / "docs" / "methods").mkdir(parents=True)
    page = tmp_path / "docs" / "methods" / "results.md"
    page.write_text(f"Before\n{BLOCK.format('speed')}Between\n{BLOCK.format('speed-book')}")
    return page


def test_only_the_named_block_is_replaced_wherever_its_page_is(tmp_path, page):
    write_table("speed", r"| \1 |", tmp_path)
    written = "<!-- figures: speed -->\n\n| \\1 |\n\n<!-- end -->\n"
    assert page.read_text() == f"Before\n{written}Between\n{BLOCK.format('speed-book')}"


def test_a_block_must_be_there_once(tmp_path, page):
    with pytest.raises(SystemExit, match="0 blocks"):
        write_table("absent", "new", tmp_path)
    page.write_text(BLOCK.format("headline"))
    with pytest.raises(SystemExit, match="2 blocks"):
        write_table("headline", "new", tmp_path)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("fpu avx2 fma", "Chip 9 with AVX2 and no VNNI"),
        ("avx2 avx512f avx512_vnni", "Chip 9 with VNNI"),
        ("avx2 avx_vnni", "Chip 9 with VNNI"),
        ("", "Chip 9, not known to have VNNI"),
    ],
)
def test_the_processor_is_named_with_its_instructions(flags, expected):
    assert describe_processor(f"model name\t: Chip 9\nflags\t\t: {flags}\nvmx flags\t: ept\n") == expected
