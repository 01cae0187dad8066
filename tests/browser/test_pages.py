import json
import re
import shutil
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from dixit_gateway.routes import pages
from dixit_schemas.replies import Reason
from dixit_schemas.scores import Why

STRINGS = Path(pages.__file__).parents[1] / "web" / "strings"


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.mark.parametrize("path", ["/", "/g/0123456789AB/screen", "/static/table/main.js"])
async def test_pages_have_a_strict_policy_and_are_revalidated(host, http, path):
    first = await http.get(host.url + path)
    assert first.headers["Cache-Control"] == "no-cache"
    policy = first.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert set(re.findall(r" ([^ ;-]+)(?=;|$)", policy)) == {"'none'", "'self'"}
    again = await http.get(host.url + path, headers={"If-None-Match": first.headers["ETag"]})
    assert again.status == 304


@pytest.mark.parametrize(
    "name", ["../pages.py", "%2e%2e/pages.py", "/base.css", "table", "nothing.js", "base.css/x.js"]
)
async def test_only_the_pages_own_files_are_served(host, http, name):
    assert (await http.get(URL(f"{host.url}/static/{name}", encoded=True))).status == 404


async def test_a_game_has_one_address_however_it_was_typed(host, http):
    reply = await http.get(f"{host.url}/g/ol23-4567-89ab/screen/", allow_redirects=False)
    assert reply.headers["Location"] == "/g/0123456789AB/screen"


@pytest.mark.parametrize("size, status", [(0, 200), (800, 200), (801, 400)])
async def test_a_qr_code_is_for_a_link_and_no_more(host, http, size, status):
    assert (await http.post(f"{host.url}/qr", data=b"x" * size)).status == status


@pytest.mark.parametrize(
    "accepted, language, close",
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de", "Schließen"),
        ("fr, pt-BR;q=0.8", "pt-br", "Fechar"),
        ("en-GB,de;q=0.5", "en", "Close"),
        ("../x, *", "en", "Close"),
    ],
)
async def test_a_translation_is_one_file_and_english_fills_its_gaps(
    tmp_path, monkeypatch, accepted, language, close
):
    shutil.copy(STRINGS / "table.en.json", tmp_path)
    (tmp_path / "table.de.json").write_text('{"close": "Schließen"}', encoding="utf-8")
    (tmp_path / "table.pt-BR.json").write_text('{"close": "Fechar"}')
    monkeypatch.setattr(pages, "_STRINGS", tmp_path)
    app = web.Application()
    app.add_routes(pages.routes)
    async with TestClient(TestServer(app)) as client:
        reply = await client.get("/strings/table", headers={"Accept-Language": accepted})
        found = await reply.json()
    assert found["language"] == language
    assert (found["strings"]["close"], found["strings"]["cancel"]) == (close, "Cancel")


def test_the_catalogue_explains_every_point_and_names_only_real_refusals():
    keys = json.loads((STRINGS / "table.en.json").read_bytes()).keys()
    assert {f"why.{why}" for why in Why} <= keys
    worded = {key.removeprefix("refused.") for key in keys if key.startswith("refused.")}
    assert worded - set(Reason) == {"unreachable"}
