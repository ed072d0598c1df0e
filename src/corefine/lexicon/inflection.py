"""The simple past and the third person singular of a verb, for section 3.2 of the paper."""

from functools import lru_cache

_IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in """bear:bore beat:beat become:became befall:befell begin:began bite:bit blow:blew break:broke
    bring:brought build:built buy:bought catch:caught choose:chose come:came cost:cost cut:cut deal:dealt
    do:did draw:drew drink:drank drive:drove eat:ate fall:fell feed:fed feel:felt fight:fought find:found
    fit:fit fly:flew forget:forgot freeze:froze get:got give:gave go:went grow:grew hang:hung have:had
    hear:heard hide:hid hit:hit hold:held hurt:hurt keep:kept know:knew lay:laid lead:led leave:left
    lend:lent let:let lie:lay lose:lost make:made mean:meant meet:met pay:paid put:put quit:quit read:read
    ride:rode ring:rang rise:rose run:ran say:said see:saw seek:sought sell:sold send:sent set:set
    shake:shook shoot:shot shut:shut sing:sang sink:sank sit:sat sleep:slept speak:spoke spend:spent
    split:split spread:spread stand:stood steal:stole stick:stuck sting:stung stink:stank strike:struck
    swim:swam take:took teach:taught tear:tore tell:told think:thought throw:threw understand:understood
    upset:upset wake:woke wear:wore win:won withdraw:withdrew write:wrote""".split()  # noqa: SIM905
)
_FINAL_STRESS = ("mit", "cur", "refer", "prefer", "transfer", "pel", "trol", "gret")
_VOWELS = "aeiou"


@lru_cache(maxsize=4096)
def present_and_past(lemma: str) -> tuple[str, str]:
    return _present(lemma), _IRREGULAR_PAST.get(lemma) or _past(lemma)


def _present(lemma: str) -> str:
    if lemma == "have":
        return "has"
    if lemma.endswith(("s", "x", "z", "ch", "sh", "o")):
        return lemma + "es"
    return lemma[:-1] + "ies" if _ends_in_consonant_y(lemma) else lemma + "s"


def _past(lemma: str) -> str:
    if lemma.endswith("e"):
        return lemma + "d"
    if _ends_in_consonant_y(lemma):
        return lemma[:-1] + "ied"
    one_vowel = sum(letter in _VOWELS for letter in lemma) == 1
    short = one_vowel and len(lemma) > 2 and lemma[-2] in _VOWELS and lemma[-1] not in "wxy"
    return lemma + lemma[-1] + "ed" if short or lemma.endswith(_FINAL_STRESS) else lemma + "ed"


def _ends_in_consonant_y(lemma: str) -> bool:
    return len(lemma) > 1 and lemma[-1] == "y" and lemma[-2] not in _VOWELS
