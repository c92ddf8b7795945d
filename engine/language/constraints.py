"""Compares the words that record a constraint, and those that lift one."""

from engine.language import vocabulary
from engine.language.text import stems


def cause_key(blocked: str) -> frozenset[str]:
    """Equal for one cause however it is introduced, and empty for a bare "blocked"."""
    return stems(blocked) - vocabulary.kind_stems("waiting")


def what_is_cleared(words: str) -> frozenset[str]:
    """The "frames" of "frames have arrived"."""
    return cause_key(words) - vocabulary.kind_stems("cleared") - vocabulary.kind_stems("unblocked")
