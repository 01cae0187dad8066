"""What can be wrong with a catalogue: any NAME.en.json under services/, and its translations."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from babel import Locale

from dixit_text.catalogue import PLACEHOLDER, Entry

SERVICES = Path(__file__).parents[2] / "services"
# Both hold the number that chooses the plural form.
_NUMBER = {"count", "number"}


def catalogues() -> dict[str, Path]:
    """Each English file, by its catalogue's name."""
    return {path.name.split(".")[0]: path for path in sorted(SERVICES.rglob("*.en.json"))}


def beside(english: Path, language: str) -> Path:
    return english.with_name(english.name.replace(".en.", f".{language}."))


def read(path: Path) -> dict[str, Entry]:
    def once_each(pairs: list[tuple[str, Entry]]) -> dict[str, Entry]:
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys):
            twice = sorted({key for key in keys if keys.count(key) > 1})
            raise ValueError(f"{path.name} repeats {', '.join(twice)}")
        return dict(pairs)

    return json.loads(path.read_bytes(), object_pairs_hook=once_each) if path.exists() else {}


def missing(english: Mapping[str, Entry], own: Mapping[str, Entry]) -> list[str]:
    return [key for key in english if not own.get(key)]


def faults(english: Mapping[str, Entry], own: Mapping[str, Entry], language: str) -> Iterator[str]:
    """Everything but missing keys."""
    for key, entry in own.items():
        if key not in english:
            yield f"{key}: English has no such key"
        elif entry:
            yield from (f"{key}: {fault}" for fault in _faults(english[key], entry, language))


def plural_forms(language: str) -> dict[str, list[int]]:
    """The forms that an entry needs, each with some whole numbers that choose it.

    French's `many` is only for millions, but translators' tools misread an entry that lacks it.
    """
    forms: dict[str, list[int]] = {}
    rule = Locale.parse(language).plural_form
    for number in (*range(200), 10**6, 2 * 10**6):
        forms.setdefault(rule(number), []).append(number)
    return forms


def _faults(english: Entry, entry: Entry, language: str) -> Iterator[str]:
    wanted = _names(english if isinstance(english, str) else english.get("other", ""))
    if isinstance(entry, str):
        yield from _differences(wanted, _names(entry))
        if not isinstance(english, str) and len(plural_forms(language)) > 1:
            yield f"needs the plural forms {', '.join(sorted(plural_forms(language)))}"
        return
    if isinstance(english, str):
        yield "is plural, and English is not: give English its two forms, even if they are alike"
        return
    needed = plural_forms(language)
    known = {"other", *Locale.parse(language).plural_form.tags}
    yield from (f"lacks the plural form {form}" for form in needed if not entry.get(form))
    yield from (f"{language} has no plural form {form}" for form in entry if form not in known)
    for form, text in entry.items():
        # "One turn" can do without its number, but Russian's `one` is also 21, and French's 0.
        spelled_out = _NUMBER if len(needed.get(form, ())) == 1 else set()
        differences = _differences(wanted - spelled_out, _names(text) - (wanted & spelled_out))
        yield from (f"{form} {difference}" for difference in differences)


def _differences(wanted: set[str], found: set[str]) -> Iterator[str]:
    yield from (f"lacks {{{name}}}" for name in sorted(wanted - found))
    yield from (f"has a stray {{{name}}}" for name in sorted(found - wanted))


def _names(text: str) -> set[str]:
    """A brace that opens or closes no placeholder counts as one, named by itself."""
    return {*PLACEHOLDER.findall(text), *({"{", "}"} & set(PLACEHOLDER.sub("", text)))}
