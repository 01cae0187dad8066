"""What can go wrong between a service and the log."""


class Unavailable(Exception):
    """NATS or a service did not answer. A write may still have landed."""


class NoSuchStream(Unavailable):
    """The stream has not been created."""


class Conflict(Exception):
    """Someone else appended first: catch up and decide again."""


class Unreadable(Exception):
    """One game's log cannot be read. Other games are not affected."""


class SetupError(Exception):
    """The host cannot run like this. The message is one line that says what to do."""
