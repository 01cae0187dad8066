"""Request and reply. The code is the client's, which must be installable without the bus."""

from dixit_client.nats_requests import Asked, pass_on, request

__all__ = ["Asked", "pass_on", "request"]
