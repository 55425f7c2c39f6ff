"""Writing ratings as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from ...common.dates import iso
from ...profile.formats.records import Vote, title_of

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def ratings_csv(ratings: Iterable[tuple[str, str, Vote]]) -> str:
    """A row for each address, title and rating. A title that a spreadsheet would run as a formula gets a `'` first."""
    out = io.StringIO()
    # Quotes keep a title in one cell for a spreadsheet that also splits at semicolons.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    out.write("url,rating,title,imported,rated_at\r\n")
    for url, title, vote in ratings:
        guard = "'" if _FORMULA.match(title := title_of(title)) else ""
        writer.writerow([url, vote.stars, guard + title, "yes" if vote.imported else "no", iso(vote.at)])
    return out.getvalue()
