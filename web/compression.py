"""Gzip for the large responses that go to phones."""

import gzip

from flask import Response, request

_LEAST_BYTES = 1400
_LEVEL = 1


def compressed(response: Response) -> Response:
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"] and (response.content_length or 0) >= _LEAST_BYTES:
        response.data = gzip.compress(response.data, _LEVEL, mtime=0)
        response.content_encoding = "gzip"
    return response
