"""`@route`, which gives a function its checked input, encodes its answer, and records both for the OpenAPI document."""

import codecs
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypedDict, TypeVar

import msgspec
from flask import Blueprint, Response, g, request
from werkzeug.exceptions import UnsupportedMediaType

from ...common.errors import BadInput
from ...common.shapes import to_json
from ...service import Library
from ..route_flags import View

T = TypeVar("T")

blueprint = Blueprint("api", __name__, url_prefix="/api/v1", template_folder="templates")


@dataclass(frozen=True)
class Operation:
    method: str
    rule: str
    view: Callable[..., Any]
    query: type | None
    body: type | None
    answer: Any
    status: int


OPERATIONS: list[Operation] = []

_ENCODER = msgspec.json.Encoder(enc_hook=float)  # The hook is for NumPy's floats.


def route(method: str, rule: str, status: int = 200) -> Callable[[View], View]:
    """Register a route. The types of its `query` and `body` arguments check the request; its docstring describes it.

    Its return type is the shape of the answer. With None, it answers 204.
    """

    def register(view: View) -> View:
        types = inspect.get_annotations(view)
        answer = types["return"]
        operation = Operation(
            method, rule, view, types.get("query"), types.get("body"), answer, status if answer else 204
        )
        OPERATIONS.append(operation)

        def handle(**arguments: Any) -> Response:
            if operation.query:
                arguments["query"] = _read_query(operation.query)
            if operation.body:
                arguments["body"] = _read_body(operation.body)
            return json_response(to_json(view(**arguments)), operation.status)

        vars(handle).update(vars(view))
        blueprint.add_url_rule(rule, view.__name__, handle, methods=[method])
        return view

    return register


def library() -> Library:
    """The library as the account that is asking may see it."""
    return g.library


class Listing(TypedDict, Generic[T]):
    items: list[T]


def listing(items: Iterable[T]) -> Listing[T]:
    return {"items": list(items)}


def json_response(value: object, status: int = 200) -> Response:
    content = b"" if status == 204 else _ENCODER.encode(value) + b"\n"
    return Response(content, status, content_type="application/json")


def _read_query(shape: type) -> Any:
    """A parameter left empty counts as not given, as when a form or a template fills the address in."""
    try:
        return msgspec.convert({name: value for name, value in request.args.items() if value}, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(_explained(error, "query")) from error


def _read_body(shape: type) -> Any:
    # Another site's form cannot send this type, and its scripts cannot without a permission that we never give.
    if request.mimetype != "application/json":
        raise UnsupportedMediaType("Send the body as JSON, with the header 'Content-Type: application/json'")
    content = request.get_data(cache=False).removeprefix(codecs.BOM_UTF8)
    if b"\\u0000" in content.replace(b"\\\\", b""):
        raise BadInput("The body cannot hold a NUL character")
    try:
        return msgspec.json.decode(content, type=shape)
    except msgspec.ValidationError as error:
        raise BadInput(_explained(error, "body")) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput(f"The body is not well-formed JSON in UTF-8: {error}") from error
    except RecursionError as error:
        raise BadInput("The body is nested too deeply") from error


def _explained(error: msgspec.ValidationError, part: str) -> str:
    """From "Expected `int` <= 5 - at `$.rating`" to "Invalid rating: expected `int` <= 5"."""
    cause, _, place = str(error).rpartition(" - at `$")
    if not cause:
        cause, place = place, part
    return re.sub(r"\s+", " ", f"Invalid {place.strip('.`')[:80]}: {cause[:1].lower()}{cause[1:200]}")
