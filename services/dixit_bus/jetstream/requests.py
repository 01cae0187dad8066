"""Request and reply. The code is the client's, which must be installable without the bus."""

from dixit_client.nats_requests import request

__all__ = ["request"]
