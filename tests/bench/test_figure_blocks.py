import pytest
from bench.figure_blocks import describe_processor, write_speed_table, write_table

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


def test_a_run_keeps_the_table_of_the_other_kind_of_processor(tmp_path, page):
    quick, plain = (
        f"Measured on {describe_processor(f'flags : {flags}')}." for flags in ("avx_vnni", "avx2")
    )
    for table, machine in [
        ("| 1 |", plain),
        ("| 2 |", quick),
        ("| 3 |\n\nA remark.", plain),
        ("| 4 |", quick),
    ]:
        write_speed_table("headline", table, machine, tmp_path)
    both = f"\n| 4 |\n\n{quick}\n\n| 3 |\n\nA remark.\n\n{plain}\n"
    assert (tmp_path / "README.md").read_text() == BLOCK.format("headline").replace("old", both)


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
