"""What the host keeps about an adapter's credentials. The secret itself is kept nowhere."""

from datetime import datetime

from msgspec import Struct

SUBJECT = "dixit.settings.adapter.{}"


class Registration(Struct, frozen=True, omit_defaults=True):
    """The setting `adapter.NAME`. Gateways check `sha256`, and NATS reads only `bcrypt`."""

    name: str
    added: datetime
    sha256: str
    bcrypt: str
    all_games: bool = False
    revoked: datetime | None = None
