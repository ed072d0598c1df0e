import random
from itertools import combinations

import pytest

from corefine.names import (
    NameIndex,
    filing_keys,
    is_acronym,
    is_short_for,
    may_be_one,
    must_differ,
    read_name,
    search_keys,
    without_titles,
)


def pair(text, is_person=True):
    return [read_name(name, is_person) for name in text.split(" | ")]


@pytest.mark.parametrize(
    ("text", "titles", "given", "surname", "generation"),
    [
        ("Dr. Robert J. Vane, Jr., PhD", "dr", "robert j", "vane", "jr"),
        ("Reed, Tom", "", "tom", "reed", ""),
        ("van Gogh, Vincent", "", "vincent", "van gogh", ""),
        ("Tom Reed, Sales", "", "tom", "reed", ""),
        ("U.S. Sen. Ann Lee's", "sen", "ann", "lee", ""),
        ("J.R. Smith-Núñez III", "", "j r", "smith nunez", "iii"),
        ("King George V", "king", "", "george", "v"),
        ("Mr King", "mr", "", "king", ""),
        ("Li Wei Ma", "", "li wei", "ma", ""),
        ('Rosa "Red" Dunmore', "", "rosa", "dunmore", ""),
    ],
)
def test_a_name_is_taken_apart(text, titles, given, surname, generation):
    name = read_name(text, True)
    parts = [" ".join(words) for words in (name.titles, name.given, name.surname)]
    assert [*parts, name.generation] == [titles, given, surname, generation]


@pytest.mark.parametrize(
    ("text", "is_person"),
    [
        *((f"{short} | Robert James Vane", True) for short in ("Bob Vane", "R. J. Vane", "Mr Vane", "Bob")),
        ("Ed Vane | Edward Vane", True),
        ('Red | Rosa "Red" Dunmore', True),
        ("W.S.C. | the World Seed Council", False),
        ("Acme, Inc. | Acme Tools Incorporated", False),
    ],
)
def test_a_short_form_may_be_the_full_name(text, is_person):
    short, full = pair(text, is_person)
    assert is_short_for(short, full)
    assert not is_short_for(full, short)


@pytest.mark.parametrize(
    ("text", "is_person"),
    [
        ("Jo Smith | John Smith", True),
        ("Paul Vane | Paula Vane", True),
        ("Fred Vane | John F. Vane", True),
        ("George W. Vane | George H. W. Vane", True),
        ("Amos Vane Sr. | Amos Vane, Jr.", True),
        ("Mr Vane | Mrs Vane", True),
        ("Dulver Trust | Tudway Trust", False),
        ("Falcon 300 | Falcon 300X", False),
        ("Pixel 8 | Pixel 8 Pro", False),
        ("World War I | World War II", False),
    ],
)
def test_some_names_tell_their_bearers_apart(text, is_person):
    assert must_differ(*pair(text, is_person))


@pytest.mark.parametrize("text", ["Mark Twain | Sam Clemens", "US Army | United States Army"])
def test_some_names_leave_it_to_the_text(text):
    assert not must_differ(*pair(text, False))


def test_initials_are_an_acronym_but_no_name():
    assert is_acronym(*pair("AL | Ann Lee"))
    assert not may_be_one(*pair("AL | Ann Lee"))
    assert not is_acronym(*pair("U.S. | U.S. Steel", is_person=False))


def test_the_last_word_is_never_a_title():
    assert without_titles("Prof. Sir Hugh Vane") == "Hugh Vane"
    assert without_titles("Mr King") == "King"


def test_any_two_names_get_one_answer_and_a_match_shares_a_key():
    words = (
        'Mr Mrs Bob Robert Rob R. J. John Jo Ann Annie Vane van Lee Jr. II V , "Red" Red of RV 8 Inc. . PhD'
    )
    rng = random.Random(1)
    texts = [" ".join(rng.choices(words.split(), k=rng.randint(0, 4))) for _ in range(250)]
    for is_person in (True, False):
        for one, other in combinations([read_name(text, is_person) for text in texts], 2):
            fits, differ = may_be_one(one, other), must_differ(one, other)
            assert (fits, differ) == (may_be_one(other, one), must_differ(other, one))
            if fits:
                assert not differ
                assert set(search_keys(one)) & set(filing_keys(other))
                assert set(search_keys(other)) & set(filing_keys(one))


def test_a_name_is_found_among_many_of_its_kind():
    index = NameIndex()
    for number in range(300):
        index.add(read_name(f"Fund{number} Trust", False), number)
    assert index.bearers(read_name("the Fund299 Trust Ltd", False)) == [299]
