"""The committed documents, and checking messages against them."""

import json
import re
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]


def load(name):
    return json.loads((ROOT / "schemas" / name).read_text())


def nodes(tree):
    """Every object anywhere in a document."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def definitions(document):
    return document.get("$defs") or document["components"]["schemas"]


def closed(document):
    """With no room for additions, anything that the documents fail to describe is an error."""
    for name, shape in definitions(document).items():
        if name.startswith("Unknown"):
            shape["not"] = {}
        elif "properties" in shape:
            shape["additionalProperties"] = False
    return document


def validator(document, schema):
    checker = Draft202012Validator.FORMAT_CHECKER
    return Draft202012Validator(document, format_checker=checker).evolve(schema=schema)


def fits(template, address):
    return re.fullmatch(re.sub(r"\\{.*?\\}", "[^./]+", re.escape(template)), address)


class AsyncApi:
    """`used` collects the operations that have checked a message."""

    def __init__(self):
        self.document = closed(load("asyncapi.json"))
        self.used = set()

    def check(self, action, address, message, reply=None):
        [(name, operation)] = [
            (name, operation)
            for name, operation in self.document["operations"].items()
            if operation["action"] == action and fits(self._channel(operation)["address"], address)
        ]
        self.used.add(name)
        self._one_of([message["$ref"] for message in operation["messages"]], message)
        if reply is not None:
            path, channel = operation["reply"]["channel"]["$ref"], self._channel(operation["reply"])
            self._one_of([f"{path}/messages/{name}" for name in channel["messages"]], reply)

    def _channel(self, operation):
        return self.document["channels"][operation["channel"]["$ref"].rpartition("/")[2]]

    def _one_of(self, messages, message):
        payloads = [{"$ref": f"{path}/payload"} for path in messages]
        validator(self.document, {"oneOf": payloads}).validate(message)


class Http:
    """A plain HTTP client that holds both sides of each exchange to the OpenAPI document."""

    def __init__(self, session, url):
        self.session, self.url = session, url
        self.document = closed(load("openapi.json"))
        self.used = set()

    async def get(self, path, token=None, **query):
        return await self._call("get", path, token, None, query)

    async def post(self, path, token, **body):
        return await self._call("post", path, token, body, {})

    async def upload(self, path, token, media_type, data, **query):
        return await self._call("post", path, token, data, query, media_type)

    async def _call(self, method, path, token, body, query, media_type="application/json"):
        paths = self.document["paths"]
        [operation] = [paths[p][method] for p in paths if fits(p, path) and method in paths[p]]
        assert query.keys() <= {parameter["name"] for parameter in operation.get("parameters", ())}
        if body is not None:
            self._check(operation["requestBody"]["content"][media_type], body)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        data = json.dumps(body) if isinstance(body, dict) else body
        options = {"data": data, "params": query, "headers": headers | {"Content-Type": media_type}}
        async with self.session.request(method, self.url + path, **options) as response:
            data = await response.read()
        answer = json.loads(data) if response.content_type == "application/json" else data
        if response.status == 200:
            self.used.add(operation["operationId"])
            described = operation["responses"]["200"]
        else:
            assert response.status == self.document["x-refusal-statuses"][answer["code"]]
            described = self.document["components"]["responses"]["Refused"]
        self._check(described["content"][response.content_type], answer)
        return answer

    def _check(self, content, message):
        validator(self.document, content.get("schema", {})).validate(message)
