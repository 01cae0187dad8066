import json

from dixit_deck.library.translations import captions_in
from dixit_schemas.languages import LANGUAGES
from infra.languages.checks import SERVICES


def test_every_built_in_card_is_described_in_every_language():
    for path in (SERVICES / "dixit_deck").glob("*/words.json"):
        captions = {words["caption"] for words in json.loads(path.read_bytes()).values()}
        for language in LANGUAGES[1:]:
            assert captions - captions_in(language).keys() == set(), language
