"""What the operator can choose about bots."""

import math
import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from dixit_bus.errors import SetupError

DEFAULT_MODEL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
DEFAULT_VISION_MODEL = "google/siglip2-base-patch16-224@75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"


def model_source() -> str | None:
    """A name on the model hub, with or without `@revision`, or a folder, or None for no model."""
    return _source("DIXIT_BOT_MODEL", DEFAULT_MODEL)


def vision_source() -> str | None:
    """Likewise. By default there is one if its extra is installed, unless the other is off."""
    usable = model_source() and find_spec("torch") and find_spec("transformers")
    return _source("DIXIT_BOT_VISION_MODEL", DEFAULT_VISION_MODEL if usable else "off")


def studies_folder() -> Path:
    return user_cache_path("dixit-host") / "studies"


def _source(variable: str, default: str) -> str | None:
    source = os.environ.get(variable, "").strip() or default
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
