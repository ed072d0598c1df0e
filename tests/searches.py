"""One table of queries, which holds both `find` and the report's search."""

from annotated import annotated

from corefine.read.gutenberg import LICENCE_FIELD

_FILLER = "The day went by, and the night after the day, with nothing to tell of the town or the road. " * 3
DOCUMENTS = [
    annotated("news/house.txt", "[House Speaker Nancy Pelosi|p1] spoke. [She|p1] sat. [Pelosi|p1] left."),
    annotated("news/vote.txt", f"{_FILLER}Then [he|p2] saw [Nancy Pelosi|p1] with [Joe Biden|p2]."),
    annotated("news/trade.txt", "[The U.S.|l1] sells corn. [The U.S.|l1] buys tea."),
    annotated("news/trip.txt", "Tom's dog met us, and it's used to us. Who knew of [a new law|t1]?"),
    annotated("news/health.txt", "[WHO|o1] had [bad news|t1] of [Mrs Musgrove|p1] and [Mr Musgrove|p2]."),
    annotated("news/rumour.txt", "The WHO said so to Mrs Clay and young Musgrove."),
    annotated("scattered", "Radium, radium, radium! The ore was pure, so pure. Yes."),
    annotated("exact", f"{_FILLER}They made pure RADIUM and café au lait."),
    annotated("plural", "They sold pure radiums."),
    annotated("wall", "[The sea wall|t1] broke."),
    annotated("walls", f"{_FILLER}Two sea walls stood, and then a sea wall fell."),
    annotated("cards", f"{_FILLER}The king came. {_FILLER}Then the queen of all the hearts came. {_FILLER}"),
    annotated("harbour", "[The Old Town Harbour Museum|o1] shut."),
    annotated("shed", f"{_FILLER}It was an old museum."),
    annotated("review", "[Jane Austen|p1] is read.", title="On her heirs"),
    annotated(
        "novel",
        "It was 1814. Ｆｕｌｌ ﬁgures: 東京, 𝒜lpha, 𠮷田.",
        title="Persuasion",
        metadata={"author": "Austen, Jane", LICENCE_FIELD: "No warranty."},
    ),
]

QUERIES: dict[str, list[tuple[str, str | None]]] = {
    # Each query has its documents in order, and the words that each one first shows.
    "Nancy Pelosi": [("news/house.txt", "House Speaker Nancy Pelosi"), ("news/vote.txt", "Nancy Pelosi")],
    "Speaker Nancy Pelosi": [
        ("news/house.txt", "House Speaker Nancy Pelosi"),
        ("news/vote.txt", "Nancy Pelosi"),
    ],
    "pelosi, nancy": [("news/house.txt", "House Speaker Nancy Pelosi"), ("news/vote.txt", "Nancy Pelosi")],
    "Dr. Biden's": [("news/vote.txt", "Joe Biden")],
    "Mrs Musgrove": [("news/health.txt", "Mrs Musgrove")],
    "Musgrove": [("news/health.txt", "Mr Musgrove"), ("news/rumour.txt", "Musgrove")],
    "U.S.": [("news/trade.txt", "The U.S.")],
    "US": [("news/trade.txt", "The U.S.")],
    "WHO": [("news/health.txt", "WHO"), ("news/rumour.txt", "WHO")],
    "news": [("news/health.txt", "bad news")],
    "news/trade.txt": [("news/trade.txt", None)],
    "trip.txt": [("news/trip.txt", None)],
    "pure radium": [
        ("exact", "pure RADIUM"),
        ("plural", "pure radiums"),
        ("scattered", "radium! The ore was pure"),
    ],
    "sea wall": [("wall", "The sea wall"), ("walls", "sea wall")],
    "sea walls": [("wall", "The sea wall"), ("walls", "sea walls")],
    "old museum": [("shed", "old museum"), ("harbour", "The Old Town Harbour Museum")],
    "the queen of hearts": [("cards", "the queen of all the hearts")],
    "jane austen": [("novel", None), ("review", "Jane Austen")],
    "persuasion": [("novel", None)],
    "warranty": [],
    "CAFE": [("exact", "café")],
    "buying": [("news/trade.txt", "buys")],
    "full figures": [("novel", "Ｆｕｌｌ ﬁgures")],
    "alpha 𠮷田": [("novel", "𝒜lpha, 𠮷田")],
    'corn OR "zebra (.*': [],
}
