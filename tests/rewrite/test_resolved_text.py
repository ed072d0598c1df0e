import dataclasses
import random
import re

import pytest
from by_hand import chained, markable, marked, tree, whole_phrases
from rewriting import rewritten

from corefine.link.links import Link, Utterance
from corefine.rewrite.descriptions import _is_whole_group
from corefine.rewrite.policy import REPLACEABLE

REWRITTEN = [
    # Possessives
    ("{Odette}1 painted {her}1 fence.", "Odette painted Odette's fence."),
    ("{Odette}1 waved, and Tom saw {her}1.", "Odette waved, and Tom saw Odette."),
    ("{Odette}1 said the hat was {hers}1.", "Odette said the hat was Odette's."),
    ("{The sailors}1 said the boat was {theirs}1.", "The sailors said the boat was the sailors'."),
    ("{The children}1 lost {their}1 ball.", "The children lost the children's ball."),
    ("{James}1 lost {his}1 hat.", "James lost James's hat."),
    ("{Ann’s}1 dog bit {her}1 hand.", "Ann’s dog bit Ann’s hand."),
    (
        "{A stern Republican}1 came, and we cheered {him}1.",
        "A stern Republican came, and we cheered the Republican.",
    ),
    # Capitals
    ("We met {the pilot}1. {He}1 waved.", "We met the pilot. The pilot waved."),
    ("{The pilot}1 said that {he}1 was late.", "The pilot said that the pilot was late."),
    ("{Soil erosion}1 is common, and {it}1 spreads.", "Soil erosion is common, and soil erosion spreads."),
    ("We sued {eBay}1. {It}1 lost.", "We sued eBay. eBay lost."),
    # Contractions
    ("{Tom}1 says {he}1's tired.", "Tom says Tom is tired."),
    ("{Tom}1 says {he}1’s sold the house.", "Tom says Tom has sold the house."),
    ("{Tom}1 says {he}1's never been there.", "Tom says Tom has never been there."),
    ("{The door}1 sticks, or {it}1's locked.", "The door sticks, or the door is locked."),
    ("{Tom}1 said {he}1'd call later.", "Tom said Tom would call later."),
    ("{Tom}1 said {he}1'd seen it.", "Tom said Tom had seen it."),
    ("{Tom}1 said {he}1'd better go.", "Tom said Tom had better go."),
    ("{The boys}1 say {they}1're late.", "The boys say the boys are late."),
    ("{Tom}1 says {he}1'll call.", "Tom says Tom will call."),
    ("{Pavel}1 runs it. {He}1's never enjoyed the work.", "Pavel runs it. Pavel has never enjoyed the work."),
    ("{The gang}1 said {they}1'd mistaken a tattoo.", "The gang said the gang had mistaken a tattoo."),
    ("{Tom}1 said {he}1'd like that.", "Tom said Tom would like that."),
    ("{Tom}1 is late. {He}1's gone.", "Tom is late. Tom's gone."),
    # Agreement
    ("{Republicans}1 met. {They}1 have followed it.", "Republicans met. Republicans have followed it."),
    ("{Arsenal}1 are top. {They}1 have won.", "Arsenal are top. Arsenal have won."),
    ("{Moreno et al.}1 studied it. {They}1 have data.", "Moreno et al. studied it. Moreno et al. have data."),
    ("{Moreno}1 et al. studied it. We cite {them}1.", "Moreno et al. studied it. We cite Moreno et al."),
    (
        "{Sam}1 is here. {They}1 use it, and there are faults.",
        "Sam is here. Sam uses it, and there are faults.",
    ),
    ("{Sam}1 says {they}1 are late.", "Sam says Sam is late."),
    ("{Sam}1 says {they}1've left.", "Sam says Sam has left."),
    ("{Sam}1 says {they}1 don't know.", "Sam says Sam doesn't know."),
    ("{Sam}1 is here. {They}1 study law and teach music.", "Sam is here. Sam studies law and teaches music."),
    ("{Sam}1 is here. {They}1 can sing and dance.", "Sam is here. Sam can sing and dance."),
    ("{Sam}1 left. Were {they}1 angry?", "Sam left. Was Sam angry?"),
    ("{Halden Foods}1 said {they}1 have a plan.", "Halden Foods said Halden Foods have a plan."),
    ("{Halden Foods}1 is big. {They}1 have a plan.", "Halden Foods is big. Halden Foods has a plan."),
    ("{Acme}1 said {they}1 have a plan.", "Acme said Acme has a plan."),
    (
        "We like {the Studio Headphones}1. {They}1 also compete.",
        "We like the Studio Headphones. The Studio Headphones also compete.",
    ),
    ("{The United States}1 said {it}1 has won.", "The United States said the United States has won."),
    ("{The Beatles}1 said {they}1 were tired.", "The Beatles said the Beatles were tired."),
    ('"{I}1\'m cold and {I}1 want tea," said {Ann}1.', '"Ann is cold and Ann wants tea," said Ann.'),
    ("{Priya}1, do {you}1 have the keys?", "Priya, does Priya have the keys?"),
    ("{Ann and Tom}1 came. {They}1 both ate.", "Ann and Tom came. Ann and Tom both ate."),
    # The short name
    (
        "{Ann Lee, who runs the mill}1, sighed. {She}1 left.",
        "Ann Lee, who runs the mill, sighed. Ann Lee left.",
    ),
    ("{The mayor, Tom Reyes}1, spoke. {He}1 left.", "The mayor, Tom Reyes, spoke. Tom Reyes left."),
    ("{A boat that leaked}1 came in. {It}1 sank.", "A boat that leaked came in. The boat sank."),
    ("{The old (and ugly) mill}1 burned. {It}1 fell.", "The old (and ugly) mill burned. The old mill fell."),
    ("{Another boat}1 came in. {It}1 sank.", "Another boat came in. The other boat sank."),
    ("We met {Senator Ann Lee}1. {She}1 spoke.", "We met Senator Ann Lee. Ann Lee spoke."),
    ("We met {Mrs. John Lee}1. {She}1 spoke.", "We met Mrs. John Lee. Mrs. John Lee spoke."),
    ("{Such a boat}1 came in. {It}1 sank.", "Such a boat came in. The boat sank."),
    ("{Two boats}1 came in. {They}1 sank.", "Two boats came in. The two boats sank."),
    ("{A lot of boats}1 came in. {They}1 sank.", "A lot of boats came in. The boats sank."),
    ("{Cats}1 sleep when {they}1 can.", "Cats sleep when cats can."),
    ("{A cat and a dog}1 came. {They}1 ate.", "A cat and a dog came. The cat and the dog ate."),
    (
        "{The roof of the barn}1 leaked. {It}1 fell.",
        "The roof of the barn leaked. The roof of the barn fell.",
    ),
    ("We toured {the Louvre}1. {It}1 was full.", "We toured the Louvre. The Louvre was full."),
    ("We met {Marie\r\n  Curie}1.\t{She}1  smiled.\n", "We met Marie\r\n  Curie.\tMarie Curie  smiled.\n"),
    ("Before {she}1 left, {Ann}1 paid.", "Before Ann left, Ann paid."),
    ("Police arrest {old man}1. {He}1 is sorry.", "Police arrest old man. The old man is sorry."),
    ("{The roof of the barn}1 lost {its}1 tiles.", "The roof of the barn lost the roof's tiles."),
    ("She built {a wall}1 and put {it}1 on a map.", "She built a wall and put the wall on a map."),
    (
        "We tried {the Forerunner 970}1. {It}1 broke.",
        "We tried the Forerunner 970. The Forerunner 970 broke.",
    ),
    ("We met {Tom Reed, Jr.}1 today. {He}1 spoke.", "We met Tom Reed, Jr. today. Tom Reed Jr. spoke."),
    ("We saw {the 2018 Tour}1. {It}1 was long.", "We saw the 2018 Tour. The 2018 Tour was long."),
    ("We met '{Arry}1 today. {He}1 spoke.", "We met 'Arry today. 'Arry spoke."),
    ("We met '{Ann}1' today. {She}1 spoke.", "We met 'Ann' today. Ann spoke."),
    (
        "Ask {Abe Klein}1 at {abe@example.org}1. {He}1 knows.",
        "Ask Abe Klein at abe@example.org. Abe Klein knows.",
    ),
    # Pronouns inside the replacement
    ("{Ann}1 sold {{her}1 car}2. {It}2 was old.", "Ann sold Ann's car. Ann's car was old."),
    ("{{Her}1 car}2 stopped, for {it}2 was old.", "Her car stopped, for her car was old."),
]
UNCHANGED = [
    "{She}1 enjoys roses. {Her}1 best bloom won.",
    "{Ann}1 hurt {herself}1.",
    '"{I}1 hurt {myself}1," said {Ann}1.',
    '"Thank {you}1, {Priya}1."',
    '"It was, {you}1 know, rather cold, {Priya}1."',
    "{Every guest}1 took {their}1 seat.",
    "{Someone}1 left {their}1 bag.",
    "{A tenant}1 pays when {he}1 or {she}1 can.",
    "{A tenant}1 pays when {he}1/she can.",
    "{Ann}1 is clever, isn't {she}1?",
    "{Ann and Tom}1 came. Both of {them}1 ate.",
    "{The team}1 won, and {they}1 all cheered.",
    "We have {a dog}1, and we call {it}1 Rex.",
    '"{{My}2 aunt}1 is here," a voice said. {She}1 came in.',
    '"{I}1 am cold," said {the old man}1.',
    "Ask {Ann or Tom}1, and {they}1 will help.",
    "We like {the Studio Headphones}1. {It}1 also competes.",
    "You must keep {the other party's Confidential Information secret}1 from {its}1 advisers.",
    "We read {the other party's annual report}1 and {its}1 annex.",
    "We met {He Lianyu}1. {He}1 Lianyu smiled.",
    "{Queen Anne}1 came, and we thanked {Her}1 Majesty.",
    "We bought {a record}1 called Let {It}1 Be.",
    "{The wall}1 was, as he put {it}1, a folly.",
    "{The wall}1 is ugly, to put {it}1 mildly.",
    "{The mill}1 is old. Rumour has {it}1 that rats live there.",
    "{The race}1 was long, but we made {it}1 to the end.",
    "{Acme}1 said {they}1 blame {themselves}1.",
    "{Most users}1 say {they}1 are happy.",
    "{Almost all guests}1 brought {their}1 bags.",
    "{Nearly 30 people}1 came. {They}1 sang.",
    "{These sorts of moments}1 have {their}1 charm.",
    "We like {these sorts}1 of moments, for {they}1 last.",
    "I asked {dad}1. {He}1 said no.",
    "{Priya}1, {you}1 came late.",
    "{You}1 are tired, aren't {you}1? Sit down, {Priya}1.",
    "What does {your uncle}1 do?\n\n{He}1 sells boats.",
    "As {an indoor player}1, {she}1 won.",
    "{It}1 was called {Rex}1.",
    "Hello, {I}1'm {Ann Lee}1.",
    "Hello, {my}1 name is {Ann Lee}1.",
    "We like {this camera}1. {They}1 deliver sharp images.",
    "We like the Open-{Back Headphones}1. {They}1 sound good.",
    "{Tom}1 said {he}1'd put it away.",
    "{Moreno}1 and colleagues studied it. {They}1 found nothing.",
    "{The team}1 won. {They}1 are good players.",
    "{The team}1 won. {They}1 trust each other.",
    "{Sam}1 is here. {They}1 wanna go.",
    "{Sam}1 is here. {They}1 set the table.",
    "{Ann}1 lives on {her}1 own.",
    "{Tom}1 hasn't missed anybody has {he}1?",
    "It is raining.",
    "",
]


def resolved(parser, marked_text, **options):
    return rewritten(*marked(parser, marked_text), **options).resolved_text


@pytest.mark.parametrize(("marked_text", "expected"), REWRITTEN)
def test_pronouns_are_replaced(parser, marked_text, expected):
    assert resolved(parser, marked_text) == expected


@pytest.mark.parametrize("marked_text", UNCHANGED)
def test_pronouns_stay_where_no_phrase_says_the_same(parser, marked_text):
    assert resolved(parser, marked_text) == re.sub(r"\{|\}\d", "", marked_text)


@pytest.mark.parametrize(
    ("replace", "expected"),
    [
        ((), '"I saw him at the firm," Ann told Tom of Acme. Tom sued the firm\'s boss. We, said Tom, won.'),
        ("quotations", '"I saw Tom at the firm," Ann told Tom of Acme. Tom sued the firm\'s boss.'),
        ("participants", '"I saw him at the firm," Ann told Tom of Acme.'),
        ("descriptions", '"I saw him at the firm," Ann told Tom of Acme. Tom sued Acme\'s boss.'),
        (REPLACEABLE, '"Ann saw Tom at Acme," Ann told Tom of Acme. Tom sued Acme\'s boss.'),
    ],
)
def test_speech_and_descriptions_stay_unless_asked_for(parser, replace, expected):
    text = (
        '"{I}1 saw {him}2 at {the firm}3," {Ann}1 told {Tom}2 of {Acme}3. {He}2 sued {the firm\'s}3 boss. '
        "{We}4, said {he}2, won."
    )
    assert resolved(parser, text, replace=replace).startswith(expected)


def test_participants_stay_outside_quotations_too(parser):
    text = "{Priya}1, do {you}1 have the keys?"
    assert resolved(parser, text, replace=()) == "Priya, do you have the keys?"
    assert resolved(parser, text, replace="participants") == "Priya, does Priya have the keys?"


def test_a_labelled_turn_is_rewritten_but_for_what_it_quotes(parser):
    syntax, linked = marked(
        parser, '{Ann Lee}1: {I}1 like {Tom}2. {He}2 said "{I}2 know {her}1 well" to {me}1.'
    )
    linked = dataclasses.replace(linked, utterances=(Utterance(3, syntax.size, 0, None, 1.0, None, True),))
    result = rewritten(syntax, linked, replace=())
    assert result.resolved_text == 'Ann Lee: Ann Lee likes Tom. Tom said "I know her well" to Ann Lee.'
    assert result.substitutions[0].confidence == linked.links[1].score


def in_turn(parser, words):
    """Tom says the words to Ann."""
    syntax, linked = marked(parser, "{Ann}2: Hello.\n\n{Tom}1: " + words)
    turn = Utterance(linked.markables[1].stop + 1, syntax.size, 1, 0, 1.0, 1.0, labelled=True)
    found = rewritten(syntax, dataclasses.replace(linked, utterances=(turn,)), replace=())
    return found.resolved_text.partition("Tom: ")[2]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("{I}1 sent {you}2 the file.", "Tom sent Ann the file."),
        ("{You}2 have paid twice.", "Ann has paid twice."),
        ("Are {you}2 late?", "Is Ann late?"),
        ("{You}2 can't trust banks.", "You can't trust banks."),
        ("If {you}2 boil it, it sets.", "If you boil it, it sets."),
        ("{You}2 whisk the eggs in {your}2 bowl.", "You whisk the eggs in your bowl."),
        ("How do {you}2 spell it?", "How do you spell it?"),
        ("{I}1 know {I}1 hurt {myself}1.", "I know I hurt myself."),
    ],
)
def test_a_turn_names_its_speaker_and_a_hearer_who_is_meant(parser, words, expected):
    assert in_turn(parser, words) == expected


def test_defined_pronouns_are_their_parties(parser):
    syntax, linked = marked(
        parser, '{Acme Ltd}1 ("we") serves {the Customer}2 ("you"). {We}1 keep {your}2 data if {you}2 agree.'
    )
    links = [None, None, *(Link(party, 0.97, "definition") for party in (0, 1, 1))]
    found = rewritten(syntax, dataclasses.replace(linked, links=links), replace=())
    assert found.resolved_text.endswith("Acme Ltd keeps the Customer's data if the Customer agrees.")
    assert {row.confidence for row in found.substitutions} == {0.97}


def test_a_word_that_once_stands_before_a_name_is_not_repeated(parser):
    text = "{UPS}1 is late. {UPS}1 is sorry.\n\n{Overwhelmed UPS}1 hires. {It}1 needs drivers."
    assert resolved(parser, text).endswith("hires. UPS needs drivers.")


def test_rows_name_the_source_and_the_mended_verb(parser):
    result = rewritten(*marked(parser, "{Sam Reed}1 says {they}1've left."))
    rows = [dataclasses.astuple(row)[:-1] for row in result.substitutions]
    assert rows == [(1, 0, 14, 18, 14, 22, "Sam Reed"), (1, None, 18, 21, 22, 26, " has")]


def test_a_pronoun_at_odds_with_its_chain_stays(parser):
    assert resolved(parser, "{Ann}1 said {she}1 saw {them}1.") == "Ann said Ann saw them."


def test_phrases_that_hold_each_others_pronouns_end():
    syntax = tree("His/PRP$/poss/2 wife/NN/nsubj/3 met/VBD/ROOT/3 her/PRP$/poss/5 husband/NN/dobj/3")
    result = rewritten(syntax, chained(whole_phrases(syntax), "whhw"))
    assert result.resolved_text == "Her husband's wife met her husband's wife's husband"


def test_a_long_line_of_fathers_keeps_names_short():
    n = 2000
    syntax = tree(
        "Tom/NNP/nsubj/2/PERSON died/VBD/ROOT/2 ././punct/2",
        *["His/PRP$/poss/2 father/NN/nsubj/3 died/VBD/ROOT/3 ././punct/3"] * n,
    )
    labels = [0, *(label for number in range(n) for label in (number + 1, number))]
    text = rewritten(syntax, chained(whole_phrases(syntax), labels)).resolved_text
    assert text.startswith("Tom died. Tom's father died. Tom's father's father died.")
    assert len(text) < 4 * len(syntax.parsed.text)


def test_any_chains_give_the_text_back_but_for_pronouns_and_verbs(parser):
    syntax, linked = marked(
        parser,
        "“{I}1’m sure,”  said {Ann Lee}1 of {{her}1 aunt and {the (two) cats}1}1.\n\n{They}1 have {a lot of "
        "{it}1}1;\t{we}1’d ask {{his}1\nfirm, {Halden Foods}1}1, if {you}1 want {them}1 — {both}1 of {us}1.",
    )
    kept = re.split(r"I’m|her|They have|it(?=;)|we’d|his|you want|them|us(?=\.)", syntax.parsed.text)
    pattern, chance = re.compile("[^\n\t]+".join(map(re.escape, kept))), random.Random(0)
    for _ in range(200):
        labels = [chance.randrange(5) for _ in linked.markables]
        result = rewritten(syntax, chained(linked.markables, labels))
        assert pattern.fullmatch(result.resolved_text), labels
        assert sum(entity.n_mentions for entity in result.entities) == len(result.mentions)


def test_a_list_without_its_last_member_does_not_stand_for_the_group():
    words = "Ann/NNP/nsubj/7 ,/,/punct/1 Tom/NNP/conj/1 ,/,/punct/1 and/CC/cc/1 Sue/NNP/dep/1 left/VBD/ROOT/7"
    syntax = tree(words)
    whole = dataclasses.replace(markable(syntax, 0, 6, 0), coordinated=True)
    assert not _is_whole_group(syntax, whole, [0, 1, 2])
