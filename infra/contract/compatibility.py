"""Whether a change would break a released client, or make a stored log unreadable.

One rule serves both directions: the reader must accept all that the writer may write. The new
host reads what old clients and old hosts wrote, and old clients read what the new host writes.
"""

import operator
from collections.abc import Iterator

from dixit_gateway.specs.shapes import Json
from infra.contract.promises import Fact, Message, promises, resolve

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_ALLOWS = {
    **dict.fromkeys(_FLOORS, operator.le),
    **dict.fromkeys(_CEILINGS, operator.ge),
    **dict.fromkeys(("pattern", "format", "contentEncoding"), operator.eq),
}
_UNKNOWN = "an unknown type"


def breaks(released: dict[str, Json], changed: dict[str, Json]) -> list[str]:
    """One line for each break, or none."""
    now = promises(changed)
    found: list[str] = []
    for name, old in promises(released).items():
        match old, now.get(name):
            case Message() as old, Message() as new:
                found += _Comparison(old, new).shapes(name, old.schema, new.schema)
            case Fact(before), Fact(after):
                found += [f"{name}: changed from {before} to {after}"] if before != after else []
            case _:
                found.append(f"{name}: is gone")
    return list(dict.fromkeys(found))


class _Comparison:
    def __init__(self, old: Message, new: Message) -> None:
        self._old, self._new, self._sent = old.document, new.document, old.sent

    def shapes(self, where: str, old: Json, new: Json) -> Iterator[str]:
        before, after = dict(_choices(self._old, old)), dict(_choices(self._new, new))
        for kind in before:
            if kind in after:
                # A fault in a named type is reported once, however many messages hold it.
                place = before[kind].get("title", where)
                yield from self._choice(place, before[kind], after[kind])
            elif not self._may_go(kind, after):
                yield f"{where}: can no longer be {kind}"
        if self._sent:
            for kind in after:
                if kind not in before and not _is_understood(kind, before):
                    yield f"{where}: can now be {kind}"

    def _may_go(self, kind: str, after: dict[str, Json]) -> bool:
        # A client may be waiting for a message, but never misses a null.
        return not _is_message(kind) if self._sent else kind == "integer" and "number" in after

    def _choice(self, where: str, old: Json, new: Json) -> Iterator[str]:
        reader, writer = (old, new) if self._sent else (new, old)
        for keyword, allows in _ALLOWS.items():
            if keyword in reader and not (
                keyword in writer and allows(reader[keyword], writer[keyword])
            ):
                yield f"{where}: {keyword} changed from {old.get(keyword)} to {new.get(keyword)}"
        if "enum" in reader:
            for value in writer.get("enum", ["any other value"]):
                if value not in reader["enum"]:
                    yield f"{where}: can {'now' if self._sent else 'no longer'} be {value}"
        if "items" in old:
            yield from self.shapes(f"{where}[]", old["items"], new["items"])
        if isinstance(values := old.get("additionalProperties"), dict):
            yield from self.shapes(f"{where}.*", values, new["additionalProperties"])
        if "properties" in old:
            yield from self._fields(where, old, new)

    def _fields(self, where: str, old: Json, new: Json) -> Iterator[str]:
        reader, writer = (old, new) if self._sent else (new, old)
        if new.get("additionalProperties") is False and "additionalProperties" not in old:
            yield f"{where}: no longer allows unknown fields"
        for name in reader.get("required", ()):
            if name not in writer.get("required", ()) and name in new["properties"]:
                yield f"{where}.{name}: {'may now be missing' if self._sent else 'is now required'}"
        for name, before in old["properties"].items():
            after = new["properties"].get(name)
            if after is None:
                yield f"{where}.{name}: is gone"
                continue
            # Defaults are left out of messages and commits, so a new one changes what they say.
            if "default" in before and "default" in after and before["default"] != after["default"]:
                yield f"{where}.{name}: the default changed to {after['default']}"
            yield from self.shapes(f"{where}.{name}", before, after)


def _choices(document: Json, schema: Json) -> Iterator[tuple[str, Json]]:
    """The alternatives in a schema, by what tells them apart on the wire."""
    shape = resolve(document, schema)
    if members := shape.get("oneOf") or shape.get("anyOf"):
        for member in members:
            yield from _choices(document, member)
        return
    if "$ref" in schema:
        stored = "stored " if "x-also-stored" in document else ""
        shape = shape | {"title": stored + schema["$ref"].rpartition("/")[2]}
    tag = shape.get("properties", {}).get("type", {})
    if "const" in tag:
        yield f"type {tag['const']}", shape
    elif "not" in tag:
        yield _UNKNOWN, shape
    else:
        yield (
            "a map" if isinstance(shape.get("additionalProperties"), dict) else shape["type"],
            shape,
        )


def _is_message(kind: str) -> bool:
    return kind.startswith("type ") or kind == _UNKNOWN


def _is_understood(kind: str, before: dict[str, Json]) -> bool:
    return _UNKNOWN in before if _is_message(kind) else kind == "integer" and "number" in before
