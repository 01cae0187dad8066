"""What can be wrong with a deck that someone brings."""

from dixit_schemas.replies import Reason, Refused


class DeckError(Exception):
    """The message names the cause, and can be shown as it is, as plain text.

    `detail` names the cause for those who show words of their own.
    """

    def __init__(
        self, message: str, detail: str | None = None, code: str = Reason.MALFORMED
    ) -> None:
        super().__init__(message)
        self.detail, self.code = detail, code

    @property
    def refusal(self) -> Refused:
        return Refused(self.code, str(self), detail=self.detail)
