"""The few lines of a page that its card shows."""

EXCERPT_LENGTH = 280


def excerpt(title: str, text: str) -> str:
    """The opening words, from the first paragraph that reads as prose if one comes early."""
    if not text:
        return ""
    paragraphs = text[: 6 * EXCERPT_LENGTH].removeprefix(f"{title}\n").split("\n\n")
    first = next((number for number, paragraph in enumerate(paragraphs) if len(paragraph) >= 80), 0)
    opening = " ".join(" ".join(paragraphs[first:])[: 2 * EXCERPT_LENGTH].split())
    if len(opening) <= EXCERPT_LENGTH:
        return opening
    cut = opening.rfind(" ", EXCERPT_LENGTH // 2, EXCERPT_LENGTH)
    return opening[: cut if cut > 0 else EXCERPT_LENGTH].rstrip(",;:.") + "…"
