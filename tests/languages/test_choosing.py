import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from dixit_gateway.routes import languages


@pytest.fixture
async def http():
    app = web.Application()
    app.add_routes(languages.routes)
    async with TestClient(TestServer(app)) as client:
        yield client


@pytest.mark.parametrize(
    "accepted, chosen, language, close",
    [
        ("de-AT,de;q=0.9,en;q=0.8", "", "de", "Schließen"),
        ("nl, pt-BR;q=0.8", "", "pt", "Fechar"),
        ("en-GB,de;q=0.5", "", "en", "Close"),
        ("en;q=0.2, ja;q=0.7", "", "ja", "閉じる"),
        ("de;q=0", "", "en", "Close"),
        ("../x, *", "../y", "en", "Close"),
        ("de", "ar", "ar", "إغلاق"),
    ],
)
async def test_a_choice_comes_before_the_browsers_best_language(
    http, accepted, chosen, language, close
):
    headers = {"Accept-Language": accepted, "Cookie": f"dixit_language={chosen}"}
    found = await (await http.get("/strings/table", headers=headers)).json()
    assert (found["language"], found["strings"]["close"]) == (language, close)
    assert found["direction"] == ("rtl" if language == "ar" else "ltr")


async def test_a_catalogue_is_sent_again_only_in_another_language(http):
    had = {"If-None-Match": (await http.get("/strings/table")).headers["ETag"]}
    assert (await http.get("/strings/table", headers=had)).status == 304
    assert (await http.get("/strings/table", headers=had | {"Accept-Language": "pl"})).status == 200
    assert (await http.get("/strings/nothing")).status == 404
