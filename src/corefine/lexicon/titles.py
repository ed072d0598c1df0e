"""The words that stand before and after a name, in lower case and without full stops."""

from corefine.lexicon.word_lists import word_set

MASCULINE_TITLES = word_set(
    "mr mister sir lord king prince duke earl count baron emperor father fr brother uncle master monsieur "
    "herr signor senor señor pope sheikh sultan tsar congressman spokesman"
)
FEMININE_TITLES = word_set(
    "mrs ms miss madam madame mme mlle dame lady queen princess duchess countess baroness empress mother "
    "sister aunt auntie mistress mademoiselle frau signora senora señora congresswoman chairwoman spokeswoman"
)
GENDERED_TITLES = MASCULINE_TITLES | FEMININE_TITLES
COURTESIES = word_set(
    "mr mister mrs ms miss mx dr doctor prof professor madam madame mme mlle mademoiselle monsieur herr frau "
    "signor signora senor señor senora señora sir dame rev reverend hon"
)
"""A "Mr Smith" could be anyone, where "President Obama" says more than the surname does."""
OFFICES = word_set(
    "president senator sen representative rep congressman congresswoman governor gov mayor minister premier "
    "secretary chancellor judge justice chief general gen colonel col major captain capt lieutenant lt "
    "sergeant sgt admiral officer inspector detective bishop archbishop cardinal rabbi imam councillor coach "
    "speaker leader director ceo ambassador commissioner attorney counsel chairman chairwoman spokesman "
    "spokeswoman"
)
OFFICE_GRADES = word_set("vice prime deputy")
SAINTS = word_set("saint st")
TITLES = GENDERED_TITLES | COURTESIES | OFFICES | OFFICE_GRADES | SAINTS
PARTIES = word_set("democrat republican")
"""They serve as titles do: "Democrat Ann Lee"."""

PARTICLES = word_set("van von der den de del della di da dos du la le ten ter bin ibn al el of the")
"""The small words within a person's name."""

DEGREES = word_set("phd dphil md dds esq mba msc bsc ma ba jd rn cpa obe mbe cbe qc kc mp")
GENERATIONS = word_set("jr sr ii iii iv")
LEGAL_FORMS = word_set("inc incorporated corp corporation co ltd limited llc llp plc gmbh")
