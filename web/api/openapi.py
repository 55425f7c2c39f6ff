"""The OpenAPI document, made from the same types that check requests."""

import functools
import inspect
import re
import sys
from collections.abc import Iterator
from importlib.metadata import version
from typing import Annotated, TypedDict

from ..route_flags import has_flag, public, takes_upload
from .fields import doc
from .routing import OPERATIONS, Operation
from .schemas import Schema, Schemas

_VARIABLE = re.compile(r"<(?:[^>]*:)?(\w+)>")
_ABOUT = (
    "Requests and answers are JSON. A mistake gets a 4xx status and a `message` that names the cause. Once the library "
    "has an account, send `Authorization: Bearer TOKEN`, with a token from `likelier tokens add NAME`."
)


class Failure(TypedDict):
    message: Annotated[str, doc("One line that names the cause.")]
    code: Annotated[str, doc("The kind of mistake, for a program to tell by.")]


@functools.cache
def document() -> Schema:
    schemas = Schemas()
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


def _describe(operation: Operation, schemas: Schemas) -> Schema:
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
    if has_flag(view, takes_upload):
        file = {"schema": {"type": "string", "format": "binary"}}
        described["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    if has_flag(view, public):
        described["security"] = []
    return described


def _parameters(operation: Operation, schemas: Schemas) -> Iterator[Schema]:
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
