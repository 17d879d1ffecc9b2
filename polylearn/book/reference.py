"""The library reference."""

from typing import Any


def hide_unknown_settings(*event: Any) -> tuple[str, str] | None:
    """Models take ``**unknown`` only to explain a misnamed setting, so it is not for the reader."""
    *_, signature, returns = event
    return (signature.replace(", **unknown", ""), returns) if signature else None
