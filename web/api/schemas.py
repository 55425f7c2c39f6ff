"""JSON Schemas of request and result types, for the OpenAPI document."""

import inspect
import operator
from collections.abc import Iterator
from datetime import datetime
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired, TypedDict, Union, get_args, get_origin, get_type_hints

import msgspec

from ...common.shapes import Shaped, members
from .fields import doc

Schema = dict[str, Any]


class Schemas:
    """Makes schemas, and collects the named ones that they refer to."""

    def __init__(self) -> None:
        self.named: dict[str, Schema] = {}

    def of(self, shape: Any, *, inline: bool = False) -> Schema:
        template = "#/components/schemas/{name}"
        (schema,), named = msgspec.json.schema_components([_as_sent(shape)], ref_template=template)
        if inline and "$ref" in schema:
            schema = named.pop(schema["$ref"].rpartition("/")[2])
            del schema["title"]
        self.named |= named
        return schema

    def content(self, shape: Any) -> Schema:
        is_generic = hasattr(shape, "__origin__")  # Such as Listing[Page], which has no name worth keeping.
        return {"content": {"application/json": {"schema": self.of(shape, inline=is_generic)}}}


def _as_sent(shape: Any) -> Any:
    """The type of what `to_json` makes of a value of this type."""
    origin, arguments = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_as_sent, arguments))
    if isinstance(origin, type) and issubclass(origin, list | dict):
        return get_origin(shape)[tuple(map(_as_sent, arguments))]
    if shape is datetime:
        return Annotated[datetime, msgspec.Meta(tz=True)]
    is_record = isinstance(shape, type) and (issubclass(shape, Shaped) or hasattr(shape, "_asdict"))
    return _typed_dict(shape) if is_record else shape


@cache
def _typed_dict(record: type) -> type:
    typed: Any = TypedDict(record.__name__, dict(_keys(record)))  # pyright: ignore[reportArgumentType]
    summary = (inspect.getdoc(record) or "").partition("\n\n")[0]
    # A record without a docstring is given its signature as one.
    typed.__doc__ = None if summary.startswith(f"{record.__name__}(") else " ".join(summary.split())
    return typed


def _keys(record: type) -> Iterator[tuple[str, Any]]:
    if not issubclass(record, Shaped):
        yield from ((name, _as_sent(hint)) for name, hint in get_type_hints(record, include_extras=True).items())
        return
    for _, key, hint, json in members(record):
        if json.inline:
            yield from _keys(hint)
            continue
        sent = _as_sent(next(part for part in get_args(hint) if part is not NoneType) if json.optional else hint)
        described = Annotated[sent, doc(json.description)] if json.description else sent
        yield key, NotRequired[described] if json.optional else described  # pyright: ignore[reportInvalidTypeForm]
