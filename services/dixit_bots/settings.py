"""What the operator can choose about bots."""

import math
import os

from dixit_bus.errors import SetupError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"


def model_source() -> str | None:
    """A name on the model hub, with or without `@revision`, or a folder, or None for no model."""
    source = os.environ.get("DIXIT_BOT_MODEL", "").strip() or DEFAULT_MODEL
    return None if source.lower() == "off" else source


def pace() -> float:
    given = os.environ.get("DIXIT_BOT_PACE") or "1"
    try:
        factor = float(given)
    except ValueError:
        factor = math.nan
    if not 0 <= factor <= 100:
        raise SetupError(f"DIXIT_BOT_PACE is a number from 0 (at once) to 100, not {given!r}.")
    return factor
