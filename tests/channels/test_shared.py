from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.pacing import Pacer
from bot.channels.pages import paginate, shorten, units


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n🧱è", max_size=200), st.integers(2, 40))
def test_pages_fit_and_lose_only_blanks(text, limit):
    pages = paginate(text, limit)
    assert all(page.strip() and units(page) <= limit for page in pages)
    assert "".join("".join(pages).split()) == "".join(text.split())
    assert units(shorten(text, limit)) <= limit


def test_a_page_ends_at_a_paragraph_and_keeps_its_indent():
    assert paginate("first task\n\n  1 a\n  2 b", 19) == ["first task", "  1 a\n  2 b"]


def test_each_chat_has_a_burst_and_then_a_steady_pace():
    pacer = Pacer(interval=1, burst=3)
    assert [pacer.reserve("ana", now=0) for _ in range(5)] == [0, 0, 0, 1, 2]
    assert pacer.reserve("ben", now=0) == 0
    assert [pacer.reserve("ana", now=60) for _ in range(4)] == [0, 0, 0, 1]
