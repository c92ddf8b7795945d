"""How large a file may be. Each limit is far above real use, and keeps reading within 4 GB."""

from engine.refusal import Refusal

MEGABYTE = 2**20

LIMITS = {
    "megabytes": 256,
    "unzipped": 256,  # megabytes
    "members": 2_000,  # files in a zip
    "activities": 100_000,
    "links": 1_000_000,
    "tasks": 10_000,
    "wbs_depth": 50,
    "rows": 500_000,
    "columns": 16_384,  # as in Excel
    "cells": 5_000_000,
    "lines": 2_000_000,  # in the XER tables that we use
    "calendars": 1_000,
    "exceptions": 10_000,  # days, in one calendar
    "xml_depth": 40,
    "xml_tags": 30_000_000,
    "xml_fields": 6_000_000,  # the elements that we use
    "text": 2_000,  # characters of a name
}


def check(limit: str, amount: float) -> None:
    if amount > LIMITS[limit]:
        raise Refusal(f"files.limit_{limit}", limit=LIMITS[limit])
