"""A roster that is added to a tournament: who is new, and how it differs from those entered."""

from collections import defaultdict
from collections.abc import Mapping

from dixit_schemas.names import name_key
from dixit_schemas.replies import Note, Values
from dixit_schemas.tournament_commands import NewEntrant
from dixit_schemas.tournament_setup import Needs
from dixit_schemas.tournament_views import EntrantsPage, Link, LinksPage
from dixit_tournament.seating.needs import groups_of

_NAMES_SHOWN = 10


def compare(
    roster: Mapping[int, NewEntrant], links: LinksPage, entrants: EntrantsPage
) -> tuple[list[NewEntrant], list[Note]]:
    """Those to enter, and a sentence for each difference that an organiser should look at."""
    known = {name_key(link.name): link for link in links.rows}
    listed = {name_key(new.name) for new in roster.values()}
    gone = {name_key(row.name) for row in entrants.rows if row.status in ("withdrawn", "removed")}
    missing = [link for key, link in known.items() if key not in listed and key not in gone]
    # A file that has none of those entered is a further list, where a like name means little.
    is_revision = not listed.isdisjoint(known)
    by_trait: dict[str, list[Link]] = defaultdict(list)
    for link in missing:
        for trait in {*_addresses(link), *_spellings(link.name)}:
            by_trait[trait].append(link)

    def earlier_self(new: NewEntrant) -> Link | None:
        addresses, spellings = _addresses(new), _spellings(new.name)
        for trait in sorted(addresses) + sorted(spellings):
            for old in by_trait.get(trait, ())[:_NAMES_SHOWN]:
                if addresses and _addresses(old):
                    is_like = is_revision or spellings & _spellings(old.name)
                    if is_like and addresses & _addresses(old):
                        return old
                elif is_revision:
                    return old
        return None

    needs = {name_key(row.name): row.needs for row in entrants.rows}
    newcomers, differences = [], []
    for row, new in roster.items():
        if old := known.get(name_key(new.name)):
            changed = _changes(old, new) | _other_needs(needs.get(name_key(new.name)), new.needs)
            if changes := ", and ".join(changed.values()):
                message = (
                    f"Row {row} was not taken: {old.name!r} is in already, with {changes}. "
                    "Edit their details, or add an initial if this is someone else."
                )
                columns = ", ".join(changed)
                values: Values = {"row": row, "name": old.name, "columns": columns}
                differences.append(Note(message, "other_details", values))
        elif old := earlier_self(new):
            message = (
                f"Row {row} was not taken: {new.name!r} may be {old.name!r}, who is in already "
                f"but not in this file. Rename {old.name!r}, or list both if they are two people."
            )
            values = {"row": row, "name": new.name, "other": old.name}
            differences.append(Note(message, "may_be_entered", values))
        else:
            newcomers.append(new)
    if missing and is_revision:
        shown = [link.name for link in missing[:_NAMES_SHOWN]]
        names = ", ".join(map(repr, shown))
        more = f" and {len(missing) - _NAMES_SHOWN:,} more" if missing[_NAMES_SHOWN:] else ""
        message = f"Still in, though not in this file: {names}{more}."
        values = {"names": ", ".join(shown) + ("…" if more else ""), "count": len(missing)}
        differences.append(Note(message, "still_in", values))
    return newcomers, differences


def _changes(old: Link, new: NewEntrant) -> dict[str, str]:
    """By heading."""
    changes = {}
    kept = {name_key(heading): value for heading, value in old.details.items()}
    for heading, value in new.details.items():
        if name_key(was := kept.get(name_key(heading), "")) != name_key(value):
            changes[heading] = f"{heading} {was!r} instead of {value!r}" if was else f"no {heading}"
    return changes


def _other_needs(old: Needs | None, new: Needs | None) -> dict[str, str]:
    """As with details, an empty cell is no difference."""
    old, new = old or Needs(), new or Needs()
    differs = {
        "Apart": new.apart and groups_of(new).keys() != groups_of(old).keys(),
        "Fixed table": new.table not in (None, old.table),
        "In person": new.in_person not in (None, old.in_person),
    }
    return {heading: f"another {heading!r}" for heading, is_so in differs.items() if is_so}


def _addresses(person: Link | NewEntrant) -> set[str]:
    return {name_key(value) for value in person.details.values() if "@" in value}


def _spellings(name: str) -> set[str]:
    """Two names share one of these if a letter was added, left out, changed or moved."""
    key = name_key(name)
    return {key} | {key[:i] + key[i + 1 :] for i, letter in enumerate(key) if not letter.isdigit()}
