"""JSON Schema for Structs, by the direction in which they travel.

msgspec's own schemas say only what a decoder accepts. A reader needs the opposite: which fields
are always written, and room for whatever a later release adds.
"""

import inspect
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, get_origin

import msgspec
from msgspec import inspect as mi

Json: TypeAlias = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"

_PLAIN: dict[type[mi.Type], Json] = {
    mi.NoneType: {"type": "null"},
    mi.BoolType: {"type": "boolean"},
    mi.IntType: {"type": "integer"},
    mi.FloatType: {"type": "number"},
    mi.StrType: {"type": "string"},
    mi.BytesType: {"type": "string", "contentEncoding": "base64"},
    mi.DateTimeType: {"type": "string", "format": "date-time"},
    mi.ListType: {"type": "array"},
    mi.VarTupleType: {"type": "array"},
    mi.DictType: {"type": "object"},
}
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_LENGTHS = {"string": "Length", "array": "Items", "object": "Properties"}


@dataclass(frozen=True)
class Family:
    """A named union of tagged Structs. With `unknown`, later releases may add to it."""

    name: str
    members: Any
    unknown: type[msgspec.Struct] | None = None


class Shapes:
    """Collects one document's `definitions`, which it refers to under `prefix`.

    `hidden` holds Structs, and pairs of a Struct and a field's name, that are not published.
    `amended` replaces the schema of such a pair. In the Structs in `growing`, a later release may
    send other values than those of a field's `Literal`.
    """

    def __init__(
        self,
        prefix: str,
        families: Iterable[Family] = (),
        hidden: Collection[object] = (),
        amended: dict[tuple[type, str], Json] | None = None,
        growing: Collection[type] = (),
    ) -> None:
        self._prefix = prefix
        self._families = {_classes(mi.type_info(family.members)): family for family in families}
        self._hidden = hidden
        self._amended = amended or {}
        self._growing = growing
        self._defined: dict[str, Json] = {}

    @property
    def definitions(self) -> dict[str, Json]:
        return dict(sorted(self._defined.items()))

    def sent(self, kind: Any) -> Json:
        """What the host writes, and a client reads."""
        return self._shape(mi.type_info(kind), sent=True)

    def taken(self, kind: Any) -> Json:
        """What the host reads."""
        return self._shape(mi.type_info(kind), sent=False)

    def room_in(self, kind: Any) -> dict[str, Json]:
        """The name and schema of the members to come, if this is a family that may grow."""
        info = mi.type_info(kind)
        family = self._families.get(_classes(info))
        if family is None or family.unknown is None:
            return {}
        self._shape(info, sent=True)
        return {family.unknown.__name__: {"$ref": self._prefix + family.unknown.__name__}}

    def _shape(self, info: mi.Type, sent: bool) -> Json:
        match info:
            case mi.Metadata():
                return self._shape(info.type, sent) | (info.extra_json_schema or {})
            case mi.StructType():
                # What the host takes strictly and also sends back needs a schema for each way.
                suffix = "Sent" if sent and info.forbid_unknown_fields else ""
                return self._define(_class(info).__name__ + suffix, self._struct(info, sent))
            case mi.UnionType():
                return self._union(info, sent)
            case mi.LiteralType():
                return _one_of(info.values)
            case mi.EnumType():
                return _one_of([member.value for member in info.cls])
            case mi.ListType() | mi.VarTupleType():
                return _plain(info) | {"items": self._shape(info.item_type, sent)}
            case mi.DictType():
                return _plain(info) | {"additionalProperties": self._shape(info.value_type, sent)}
            case mi.AnyType():
                return {}
            case _:
                return _plain(info)

    def _struct(self, info: mi.StructType, sent: bool) -> Json:
        cls = _class(info)
        properties: Json = {}
        if info.tag_field:
            properties[info.tag_field] = {"type": "string", "const": info.tag}
        required = list(properties)
        for field in info.fields:
            if (cls, field.name) in self._hidden:
                continue
            shape = self._amended.get((cls, field.name)) or self._shape(field.type, sent)
            if sent and cls in self._growing:
                shape = _opened(shape)
            if field.required or (sent and not cls.__struct_config__.omit_defaults):
                required.append(field.encode_name)
            elif field.default is not msgspec.NODEFAULT:
                shape = shape | {"default": msgspec.json.decode(msgspec.json.encode(field.default))}
            properties[field.encode_name] = shape
        return {
            **({"description": description_of(cls)} if cls.__doc__ else {}),
            "type": "object",
            "properties": properties,
            **({"required": required} if required else {}),
            **({"additionalProperties": False} if info.forbid_unknown_fields and not sent else {}),
        }

    def _union(self, info: mi.UnionType, sent: bool) -> Json:
        members = [m for m in info.types if getattr(m, "cls", None) not in self._hidden]
        shapes = [self._shape(member, sent) for member in members]
        tags = [m.tag for m in members if isinstance(m, mi.StructType) and m.tag]
        if len(tags) < len(members):
            return {"anyOf": shapes}
        choice = {"oneOf": shapes} if len(shapes) > 1 else shapes[0]
        family = self._families.get(_classes(info))
        if family is None:
            return choice
        if family.unknown is None:
            return self._define(family.name, choice)
        # Without the `not`, a known type with a field missing would pass as an unknown one.
        unknown = mi.type_info(family.unknown)
        assert isinstance(unknown, mi.StructType)
        later = self._struct(unknown, sent)
        later["properties"]["type"] = {"type": "string", "not": {"enum": tags}}
        known = self._define(f"Known{family.name}", choice)
        return self._define(
            family.name, {"oneOf": [known, self._define(family.unknown.__name__, later)]}
        )

    def _define(self, name: str, shape: Json) -> Json:
        if self._defined.setdefault(name, shape) != shape:
            raise ValueError(f"two different types would be published as {name}")
        return {"$ref": self._prefix + name}


def description_of(cls: type) -> str:
    """The docstring, without the line breaks that only keep its source narrow."""
    paragraphs = inspect.cleandoc(cls.__doc__ or "").split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _class(info: mi.StructType) -> type[msgspec.Struct]:
    return get_origin(info.cls) or info.cls


def _classes(union: mi.Type) -> frozenset[object]:
    return frozenset(getattr(member, "cls", None) for member in getattr(union, "types", ()))


def _one_of(values: Collection[Any]) -> Json:
    kind = "string" if all(isinstance(value, str) for value in values) else "integer"
    return {"type": kind, "enum": sorted(values)}


def _opened(shape: Json) -> Json:
    if "anyOf" in shape:
        return shape | {"anyOf": [_opened(member) for member in shape["anyOf"]]}
    return {"examples" if key == "enum" else key: value for key, value in shape.items()}


def _plain(info: mi.Type) -> Json:
    if type(info) not in _PLAIN:
        raise TypeError(f"{info} has no published form")
    shape = _PLAIN[type(info)]
    unit = _LENGTHS.get(shape["type"], "")
    names = _BOUNDS | {"min_length": f"min{unit}", "max_length": f"max{unit}", "pattern": "pattern"}
    limits = {keyword: getattr(info, name, None) for name, keyword in names.items()}
    return shape | {keyword: limit for keyword, limit in limits.items() if limit is not None}
