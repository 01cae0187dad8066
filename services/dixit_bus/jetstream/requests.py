"""Request and reply. The code is the client's, which must be installable without the bus."""

from dixit_client.nats_requests import Asked, Settles, any_answer, is_cluster, pass_on, request

__all__ = ["Asked", "Settles", "any_answer", "is_cluster", "pass_on", "request"]
