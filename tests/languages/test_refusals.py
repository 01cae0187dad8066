"""Pages word refusals by `detail` and `code`, with the `values` that come with them."""

import ast

import pytest

from dixit_schemas.replies import Detail, Reason
from dixit_schemas.scores import Why
from dixit_text.catalogue import PLACEHOLDER
from dixit_tournament.errors import RosterError
from dixit_tournament.files.exchange import entrants_in
from infra.languages.checks import SERVICES, catalogues, read

TABLE = read(catalogues()["table"])
WORDED = {
    key.rpartition(".")[2]: entry if isinstance(entry, str) else entry["other"]
    for path in catalogues().values()
    if path.parent == catalogues()["table"].parent
    for key, entry in read(path).items()
    if key.startswith(("refused.", "decks.skipped."))
}


def test_every_code_and_every_reason_for_points_has_words():
    assert {f"refused.{code}" for code in (*Reason, *Detail)} - TABLE.keys() == set()
    assert all(any(key.endswith(f"why.{why}") for key in TABLE) for why in set(Why) - {"partner"})


def details_in_the_source():
    for path in SERVICES.rglob("*.py"):
        if "refuse(" not in (source := path.read_text()) and "Error(" not in source:
            continue
        for call in ast.walk(ast.parse(source)):
            name = getattr(getattr(call, "func", None), "id", "")
            place = 2 if name == "refuse" else 1 if name.endswith("Error") else None
            detail = call.args[place] if place and len(call.args) > place else None
            if isinstance(detail, ast.Constant) and str(detail.value).isidentifier():
                yield detail.value, {keyword.arg for keyword in call.keywords}


def test_every_detail_has_words_and_brings_the_values_that_they_name():
    found = list(details_in_the_source())
    assert len(found) > 40
    assert {detail for detail, _ in found} - WORDED.keys() == set()
    for detail, values in found:
        assert set(PLACEHOLDER.findall(WORDED[detail])) <= values, detail


def test_a_rosters_fault_names_its_row_in_values():
    with pytest.raises(RosterError) as raised:
        entrants_in(f"名前\nAnn\n{'x' * 41}".encode())
    refused = raised.value.refused(Reason.MALFORMED)
    assert refused.detail == "long_name"
    assert refused.values == {"row": 3, "name": "x" * 20 + "…", "count": 41, "most": 40}
