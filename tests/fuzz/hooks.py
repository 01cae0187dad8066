"""Schemathesis has no ZIPs of its own. These are whole, cut short, or no ZIP at all."""

import schemathesis
from hypothesis import strategies as st

from tests.deck.making import plain_colour, zipped

_WHOLE = zipped({"a.png": plain_colour(0), "captions.csv": b"file,caption\na.png,Blue"})
_CUT = st.integers(0, len(_WHOLE)).map(lambda size: _WHOLE[:size])
schemathesis.openapi.media_type("application/zip", st.just(_WHOLE) | _CUT | st.binary())
