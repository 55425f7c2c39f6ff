"""The reading app: pages rendered on the server, one module for each."""

from flask import Blueprint
from markupsafe import escape

blueprint = Blueprint("pages", __name__)


def show_error(message: str, status: int) -> tuple[str, int]:
    return str(escape(message)), status
