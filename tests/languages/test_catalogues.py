"""`python -m infra.languages` lists the same faults, with the English text of each missing key."""

import pytest

from dixit_schemas.languages import LANGUAGES
from dixit_text.catalogue import Catalogue
from infra.languages.checks import beside, catalogues, faults, missing, read

POINTS = {"one": "One point for {name}", "other": "{count} points for {name}"}


@pytest.mark.parametrize("name", catalogues())
def test_translations_have_the_keys_placeholders_and_plural_forms(name):
    english = read(catalogues()[name])
    for language in LANGUAGES:
        own = read(beside(catalogues()[name], language))
        assert missing(english, own) == [], f"{name}.{language}.json lacks these keys"
        assert list(faults(english, own, language)) == [], language


@pytest.mark.parametrize(
    "language, english, own, fault",
    [
        ("de", "Hello, {name}", "Hallo", "lacks {name}"),
        ("de", "Hello", "Hallo, {name}", "has a stray {name}"),
        ("de", "Hello", "Hallo, {name", "has a stray {{}"),
        ("de", POINTS, "{count} für {name}", "needs the plural forms one, other"),
        ("de", POINTS, POINTS | {"few": POINTS["other"]}, "de has no plural form few"),
        ("pl", POINTS, POINTS | {"few": POINTS["other"]}, "lacks the plural form many"),
        ("fr", POINTS, POINTS | {"many": POINTS["other"]}, "one lacks {count}"),
    ],
)
def test_a_wrong_translation_is_caught(language, english, own, fault):
    assert list(faults({"key": english}, {"key": own}, language)) == [f"key: {fault}"]


def test_an_absent_or_empty_translation_is_missing():
    assert missing({"a": "A", "b": "B", "c": "C"}, {"a": "Ä", "b": ""}) == ["b", "c"]


def test_plurals_and_numbers_follow_the_language():
    forms = {"one": "{count} очко", "few": "{count} очка", "many": "{count} очков", "other": ""}
    words = Catalogue("ru", {"points": forms, "wait": "Ждём: {names}"})
    said = [words("points", count=count) for count in (21, 3, 10_000)]
    assert said == ["21 очко", "3 очка", "10\u00a0000 очков"]
    assert words("wait", names="{names} ليلى") == "Ждём: \u2068{names} ليلى\u2069"
