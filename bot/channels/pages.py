"""Cuts text to a platform's limits. Lengths are in UTF-16 units, so an emoji may count as two."""


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def paginate(text: str, limit: int) -> list[str]:
    """Breaks at a paragraph, else a line, else a word. Blank pages are dropped: platforms refuse them."""
    pages = []
    start = 0
    while start < len(text):
        page = _head(text[start : start + limit], limit)
        if start + len(page) < len(text):
            breaks = (page.rfind(gap, len(page) // 2) for gap in ("\n\n", "\n", " "))
            page = next((page[: position + 1] for position in breaks if position >= 0), page)
        start += len(page)
        if page.strip():
            pages.append(page.lstrip("\n").rstrip())
    return pages


def shorten(text: str, limit: int) -> str:
    return text if units(text) <= limit else _head(text, limit - 1) + "…"


def _head(text: str, limit: int) -> str:
    # Ignoring errors drops the half of an emoji that the cut may leave.
    return text.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", errors="ignore")
