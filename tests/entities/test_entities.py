import pytest
from by_hand import LEXICON, chained, marked, tree, whole_phrases

from corefine.entities.naming import name_chain
from corefine.entities.resolution import build_resolution
from corefine.lexicon import load_lexicon
from corefine.results import Entity, Mention


def entities(parser, marked_text, lexicon=LEXICON):
    return build_resolution(*marked(parser, marked_text, lexicon), ()).entities


def groups(parser, marked_text):
    found = entities(parser, marked_text)
    return {
        entity.name: [found[member].name for member in entity.members] for entity in found if entity.members
    }


def test_rows():
    syntax = tree("Acme/NNP/nsubj/2/ORG shut/VBD/ROOT/2 its/PRP$/poss/4 mill/NN/dobj/2 ././punct/2")
    result = build_resolution(syntax, chained(whole_phrases(syntax), "aba"), ())
    assert [mention.text for mention in result.mentions] == ["Acme", "its mill", "its"]
    assert result.mentions[2] == Mention(
        2, 0, 10, 13, "its", "its", "pronoun", "organisation", "neuter", "singular", 0, 0.9, "model"
    )
    assert result.entities[0] == Entity(0, "Acme", (), "organisation", 2, ())


@pytest.mark.parametrize(
    ("marked_text", "name", "aliases"),
    [
        ("{Curie}1 won. {Marie Curie's}1 prize pleased {Curie}1.", "Marie Curie", ("Curie",)),
        ("{Dr. Helen Okafor}1 spoke. We thanked {Helen Okafor}1.", "Helen Okafor", ("Dr. Helen Okafor",)),
        ("{The director, Helen Okafor}1, spoke.", "Helen Okafor", ()),
        ("{Helen Okafor (born 1970)}1 spoke.", "Helen Okafor", ()),
        ("We saw {the United States}1.", "United States", ()),
        (
            "{IBM}1 grew. {International Business Machines}1 hired. {IBM}1 won.",
            "International Business Machines",
            ("IBM",),
        ),
        ("{Ann}1 came. {Ann}1 sat. {Tom Reyes}1 left.", "Ann", ("Tom Reyes",)),
        ("We met {Anna Lloyd-\nJones}1 today.", "Anna Lloyd-Jones", ()),
        ("{She}1 came in, and {a nurse who knew us}1 smiled.", "a nurse", ()),
        ("{She}1 sold {her}1 car.", "She", ()),
    ],
)
def test_name_and_aliases(parser, marked_text, name, aliases):
    entity = entities(parser, marked_text)[0]
    assert (entity.name, entity.aliases) == (name, aliases)


def test_a_listed_name_names_the_entity(parser, tmp_path):
    names = tmp_path / "names.csv"
    names.write_text("name,aliases,class,gender\nSamuel Clemens,Mark Twain,person,masculine\n")
    entity = entities(parser, "{Mark Twain}1 lost {his}1 hat.", load_lexicon(None, names))[0]
    assert (entity.name, entity.aliases) == ("Samuel Clemens", ("Mark Twain",))


def test_he_and_she_settle_the_class_of_a_name_but_not_of_a_dog():
    name = tree("Paris/NNP/nsubj/2/GPE lost/VBD/ROOT/2 his/PRP$/poss/4 bow/NN/dobj/2")
    dog = tree("The/DT/det/2 dog/NN/nsubj/3 lost/VBD/ROOT/3 his/PRP$/poss/5 bone/NN/dobj/3")
    for syntax, expected in ((name, "person"), (dog, "animal")):
        result = build_resolution(syntax, chained(whole_phrases(syntax), "aba"), ())
        assert result.entities[0].semantic_class == result.mentions[2].semantic_class == expected


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("{{Ann}2 and {Tom}3}1 came.", {"Ann and Tom": ["Ann", "Tom"]}),
        (
            "{Tom}3 rang. We met {{Ann}2, {Sue}4 and {him}3}1 there.",
            {"Ann, Sue and him": ["Tom", "Ann", "Sue"]},
        ),
        (
            "{Ann Lee}1 admires {Tom Reyes}2. {They}3 both sing.",
            {"Ann Lee and Tom Reyes": ["Ann Lee", "Tom Reyes"]},
        ),
        ("{Ann}1 fell for {Tom}2. {The couple}3 moved away.", {"Ann and Tom": ["Ann", "Tom"]}),
        ("{A man}1 met {a woman}2. {They}3 married.", {"A man and a woman": ["A man", "a woman"]}),
        ("{Ann}1 spoke. {The senator}2 was tired. {They}3 clapped.", {}),
        ('{Ann}1 warned {Tom}2. "{They}3 are coming."', {}),
        ("{Ann}1 called {Tom}2 and lost {them}3.", {}),
        ("{Ann}1 met {Tom}2, or so {they}3 say.", {}),
        ("{Ann}1 met {Tom}2. We called on {the army}4 to keep {their}3 word.", {}),
        ("{Ann}1 sang. {They}2 clapped.", {}),
        ("{Ann}1 told {Tom}2 about {the neighbours}4. {They}3 had moved.", {}),
        ("{Ann}1 met {Tom}2. It rained. It snowed. It froze. {They}3 left.", {}),
        ("{Ann}1 showed {Tom}2 {the keys}3. {They}3 were rusty.", {}),
        ("{{A friend}2 and {a rival}3}1 wrote. {He}1 was ill.", {}),
    ],
)
def test_members(parser, marked_text, expected):
    assert groups(parser, marked_text) == expected


@pytest.mark.parametrize(
    ("rare", "times", "name"),
    [("Miss Edith", 1, "Edith"), ("Edith Vane", 1, "Edith"), ("Edith Vane", 5, "Edith Vane")],
)
def test_a_long_chain_is_named_by_a_form_that_the_text_often_uses(parser, rare, times, name):
    syntax, linked = marked(parser, "{Edith}1 smiled. " * 60 + f"Then {{{rare}}}1 left. " * times)
    assert name_chain(syntax, linked.markables).name == name


def test_a_form_of_address_is_no_alias(parser):
    syntax, linked = marked(parser, "{Tom Vane}1 came. {Vane}1 sat. Yes, {sir}1, said Ann.")
    linked.markables[2].name, linked.markables[2].name_tokens = ("sir",), (9, 10)
    assert syntax.words[9] == "sir"
    assert name_chain(syntax, linked.markables).aliases == ("Vane",)
