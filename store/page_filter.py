"""The one filter for every query of pages by account, source, date and state."""

from dataclasses import dataclass
from typing import Any

from ..common.records import OWNER, PUBLIC, PageKind

DATE = "coalesce(pages.published, pages.first_seen)"
"""The date by which a page is sorted and aged."""

_IS_READ = "EXISTS (SELECT 1 FROM reads WHERE reads.profile_id = :profile AND reads.page_id = pages.id)"
_IS_HIDDEN = """EXISTS (SELECT 1 FROM marks
                        WHERE marks.profile_id = :profile AND mark = 'hidden' AND marks.page_id = pages.id)"""

VISIBLE_TO_PROFILE = f"""((SELECT account_id FROM profiles WHERE id = :profile) = {OWNER}
                          OR page_id NOT IN (SELECT id FROM pages WHERE owner_only))"""
"""For a profile's own rows, such as ratings. A member's are kept, but not shown, while their page is private."""


@dataclass(frozen=True, kw_only=True)
class PageFilter:
    """Conditions that must all hold. One that is None does not apply."""

    account: int = PUBLIC
    """Only what this account may see. `PUBLIC` stands for anyone."""

    bookmarks: bool = False
    """Whether the account's own bookmarks count."""

    kind: PageKind | None = "article"
    source_id: int | None = None
    folder: str | None = None
    since: int | None = None
    before: int | None = None
    profile: int | None = None
    """The profile that `read` and `hidden` are about."""

    read: bool | None = None
    hidden: bool | None = None

    @property
    def sql(self) -> str:
        """A condition on the table `pages`, to be run with `parameters`."""
        conditions = {
            "pages.holder IN (0, :account)" if self.bookmarks else "pages.holder = 0": True,
            "NOT pages.owner_only": self.account != OWNER,
            "pages.kind = :kind": self.kind is not None,
            "pages.source_id = :source_id": self.source_id is not None,
            "pages.source_id IN (SELECT id FROM sources WHERE folder = :folder)": self.folder is not None,
            f"{DATE} >= :since": self.since is not None,
            f"{DATE} < :before": self.before is not None,
            f"{_IS_READ} = :read": self.read is not None,
            f"{_IS_HIDDEN} = :hidden": self.hidden is not None,
        }
        return " AND ".join(condition for condition, applies in conditions.items() if applies)

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(vars(self))


def visible_to(account: int) -> PageFilter:
    """Every page that the account may look at, of any kind."""
    return PageFilter(account=account, bookmarks=True, kind=None)
