import re

import aiohttp
import pytest
from yarl import URL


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
