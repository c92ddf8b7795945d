"""How large a brief may be. A real one has some tens of pages."""

from engine.refusal import Refusal

LIMITS = {
    "megabytes": 50,
    "unzipped": 100,  # megabytes in a Word file, pictures included
    "markup": 20,  # megabytes of those that are not pictures
    "pages": 500,
    "characters": 1_500_000,
    "lines": 100_000,  # or a Word file's paragraphs, empty ones too
    "cells": 100_000,  # of Markdown tables
    "sentences": 10_000,
}


def check(limit: str, amount: float) -> None:
    if amount > LIMITS[limit]:
        raise Refusal(f"briefs.limit_{limit}", limit=LIMITS[limit])
