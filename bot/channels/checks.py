"""What the channels' checks tell `tieback doctor`."""

from typing import Literal

from prompts.catalog import say

Finding = tuple[Literal["ok", "warn", "fail"], str]


def unreachable(platform: str, error: Exception) -> Finding:
    """Names only the error's type, because its text may quote a token."""
    return "fail", say(
        "doctor.unreachable", platform=platform, error=type(error).__name__, setting=platform.upper()
    )
