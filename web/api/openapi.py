"""The OpenAPI document, made from the same types that check requests."""

import functools
import inspect
import re
import sys
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import msgspec

from ..route_flags import has_mark, public, takes_upload
from .routing import OPERATIONS, Operation
from .shapes import Failure

Schema = dict[str, Any]

_VARIABLE = re.compile(r"<(?:[^>]*:)?(\w+)>")
_ABOUT = (
    "Requests and answers are JSON. A mistake gets a 4xx status and a `message` that names the cause. Once the library "
    "has an account, send `Authorization: Bearer TOKEN`, with a token from `likelier tokens add NAME`."
)


@functools.cache
def document() -> Schema:
    schemas = _Schemas()
    paths: dict[str, Schema] = {}
    for operation in OPERATIONS:
        path = _VARIABLE.sub(r"{\1}", operation.rule)
        paths.setdefault(path, {})[operation.method.lower()] = _describe(operation, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Likelier API", "version": version("likelier"), "description": _ABOUT},
        "servers": [{"url": "/api/v1"}],
        "security": [{"token": []}, {}],
        "paths": paths,
        "components": {"schemas": schemas.named, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


class _Schemas:
    """JSON Schemas, collecting the named ones that they refer to."""

    def __init__(self) -> None:
        self.named: dict[str, Schema] = {}

    def of(self, shape: Any, *, inline: bool = False) -> Schema:
        (schema,), named = msgspec.json.schema_components([shape], ref_template="#/components/schemas/{name}")
        if inline and "$ref" in schema:
            schema = named.pop(schema["$ref"].rpartition("/")[2])
            del schema["title"]
        self.named |= named
        return schema

    def content(self, shape: Any) -> Schema:
        is_generic = hasattr(shape, "__origin__")  # Such as Listing[Page], which has no name worth keeping.
        return {"content": {"application/json": {"schema": self.of(shape, inline=is_generic)}}}


def _describe(operation: Operation, schemas: _Schemas) -> Schema:
    view = operation.view
    summary, _, more = (inspect.getdoc(view) or "").partition("\n\n")
    answer = schemas.content(operation.answer) if operation.answer else {}
    described = {
        "operationId": view.__name__,
        "tags": [(sys.modules[view.__module__].__doc__ or "").removesuffix(".")],
        "summary": summary,
        "description": " ".join(more.split()),
        "parameters": list(_parameters(operation, schemas)),
        "responses": {
            str(operation.status): {"description": "Done."} | answer,
            "4XX": {"description": "Refused; nothing was changed."} | schemas.content(Failure),
        },
    }
    if operation.body:
        described["requestBody"] = {"required": True} | schemas.content(operation.body)
    if has_mark(view, takes_upload):
        file = {"schema": {"type": "string", "format": "binary"}}
        described["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    if has_mark(view, public):
        described["security"] = []
    return described


def _parameters(operation: Operation, schemas: _Schemas) -> Iterator[Schema]:
    types = inspect.get_annotations(operation.view)
    for name in _VARIABLE.findall(operation.rule):
        yield _parameter(name, "path", schemas.of(types[name]), required=True)
    if operation.query:
        query = schemas.of(operation.query, inline=True)
        for name, schema in query["properties"].items():
            given = schema["anyOf"][0] if "anyOf" in schema else schema  # A query has no null: one leaves it out.
            yield _parameter(name, "query", given, required=name in query["required"])


def _parameter(name: str, place: str, schema: Schema, *, required: bool) -> Schema:
    description = schema.pop("description", "")
    return {"name": name, "in": place, "required": required, "description": description, "schema": schema}
