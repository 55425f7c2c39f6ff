"""The service."""

from typing import Literal, TypedDict

from flask import Response, render_template

from ..route_flags import public
from . import openapi
from .routing import blueprint, json_response, route


class Health(TypedDict):
    status: Literal["ok"]


@route("GET", "/health")
@public
def health() -> Health:
    """200 when the service is ready. It needs no token."""
    return {"status": "ok"}


@blueprint.get("/openapi.json")
@public
def openapi_document() -> Response:
    return json_response(openapi.document())


@blueprint.get("/docs")
@public
def docs() -> str:
    return render_template("api/docs.html", document=openapi.document())


@blueprint.get("/docs.css")
@public
def docs_style() -> Response:
    return Response(render_template("api/docs.css"), mimetype="text/css")
