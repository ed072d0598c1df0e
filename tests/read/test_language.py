import os

import pytest
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from corefine.read import language_identifier
from corefine.read.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Merci beaucoup.",
        "It rained.",
        "Randomised trial comparing intravenous lidocaine versus placebo among adult hospice patients",
        "José de la Cruz y Ortega met Ludwig von der Leyen at a café, and they spoke for an hour.",
        "\n".join(["Anna Kowalska", "José Álvarez", "Wei Zhang", "Pieter de Vries"] * 500),
        "The sign said 出口, and she followed it. 😀😀😀",
        "Lotte von der Heide met Piet van Dam in Rio de Janeiro on Friday.",
        "Jones et al. describe a de facto standard; see van Loon et al.",
        "Let α, β, γ be angles, with values x, y, z, w.",
        "Whan that Aprille with his shoures soote the droghte of March hath perced to the roote",
        "Yaar, kal meeting hai but I can't come, thoda busy hoon",
        "for i in range(n): total += os.path.getsize(p[i])  # sum file sizes",
        "eggs\nbasmati rice\nmozzarella\nchorizo\ntortillas\npesto\nolive oil",
        "Quercus robur, Fagus sylvatica, Pinus sylvestris, Betula pendula, Acer campestre, Salix alba",
        "THE MUSEUM WILL REOPEN IN MAY AFTER EIGHT MONTHS OF REPAIRS",
    ],
)
def test_english_or_too_little_to_tell(text):
    assert is_english(text)


@pytest.mark.parametrize("repeats", [1, 200])
@pytest.mark.parametrize(
    "text",
    [
        "Marie a acheté un bateau. Elle le garde dans le port et il est très beau. ",
        "Die Direktorin sagte, dass sie das Museum im Mai wieder öffnen will. ",
        "El alcalde dijo que el muro es demasiado bajo y que hay que subirlo. ",
        "Het museum is in mei weer open en de directeur heeft er zin in. ",
        "Il sindaco ha detto che il muro non è abbastanza alto per la città. ",
        "Музей снова откроется в мае. ",
        "博物馆将于五月重新开放，馆长感谢了志愿者。",
        "Museoa maiatzean irekiko dute berriro, ekaitzak beheko solairua urez bete eta zortzi hilabetera. "
        "Zuzendariak eskerrak eman dizkie gau osoan lanean aritu ziren boluntario guztiei. ",
    ],
)
def test_other_languages(text, repeats):
    assert not is_english(text * repeats)


def test_an_english_preface_does_not_make_a_book_english():
    assert not is_english(
        "This is the story of the boat and the sea. " * 10 + "Elle le garde dans un port. " * 900
    )


def test_the_kept_model_ranks_as_the_library_does_and_is_renewed_if_cut_short(tmp_path, monkeypatch):
    model, unpackings = load_model(MODEL_DIR / MODEL_FILE), []
    monkeypatch.setattr("py3langid.langid._load_model_file", lambda path: model)
    monkeypatch.setattr(language_identifier, "load_model", lambda path: unpackings.append(path) or model)
    text = "Elle garde son bateau dans le port."
    expected = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).rank(text)

    def unpacks(folder):
        unpackings.clear()
        monkeypatch.setattr(language_identifier, "cache_folder", lambda: folder)
        assert language_identifier.load_identifier().rank(text) == expected
        return bool(unpackings)

    assert [unpacks(folder) for folder in (None, tmp_path / "gone", tmp_path, tmp_path)] == [1, 1, 1, 0]
    os.truncate(next(tmp_path.glob("*weights*")), 1000)
    assert [unpacks(tmp_path), unpacks(tmp_path)] == [1, 0]
