"""What can go wrong between a service and the log."""

from dixit_schemas.replies import Detail, Reason, Refused


class Unavailable(Exception):
    """NATS or a service did not answer. A write may still have landed."""


class NoSuchStream(Unavailable):
    """The stream has not been created."""


class Conflict(Exception):
    """Someone else appended first: catch up and decide again."""


class Unreadable(Exception):
    """One game's log cannot be read. Other games are not affected."""

    refusal = Refused(Reason.UNREADABLE, "This game's log is damaged. Tell the operator.")


class FromLaterRelease(Unreadable):
    """The log is whole, but names rules that this release lacks."""

    refusal = Refused(
        Reason.UNREADABLE,
        "This game has the rules of a later release. Ask the operator to upgrade the host.",
        detail=Detail.NEEDS_UPGRADE,
    )


class SetupError(Exception):
    """The host cannot run like this. The message is one line that says what to do."""
