"""What every chat adapter needs. See docs/chat-adapters.md."""

from dixit_client.kit._cards import Gallery, Numbered, in_hand, on_table
from dixit_client.kit._chat import Chat, Sender, UndeliverableError
from dixit_client.kit._choices import ChoiceId
from dixit_client.kit._kit import Kit
from dixit_client.kit._marks import unmarked
from dixit_client.kit._markup import BBCODE, HTML, MARKDOWN, PLAIN, Markup
from dixit_client.kit._message import Choice, Message, Option, Picture
from dixit_client.kit._words import Words
from dixit_client.kit._writer import Writer

__all__ = [
    "BBCODE",
    "HTML",
    "MARKDOWN",
    "PLAIN",
    "Chat",
    "Choice",
    "ChoiceId",
    "Gallery",
    "Kit",
    "Markup",
    "Message",
    "Numbered",
    "Option",
    "Picture",
    "Sender",
    "UndeliverableError",
    "Words",
    "Writer",
    "in_hand",
    "on_table",
    "unmarked",
]
