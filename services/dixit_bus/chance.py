"""The only chance that a service draws on, so that a simulation can seed it."""

import secrets


def random_hex(size: int) -> str:
    return secrets.token_hex(size)


def new_token() -> str:
    return secrets.token_urlsafe(24)
