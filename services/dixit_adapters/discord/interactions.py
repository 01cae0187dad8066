"""Answering `/dixit`, clicks and dialogs.

Discord wants an answer within three seconds, so each is acknowledged before the host is asked. An
interaction's token lasts 15 minutes, so it is used for that one answer and never kept.
"""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, cast

import discord

from dixit_adapters.discord.channels import Channels
from dixit_adapters.discord.layout import Step, dialog, layout
from dixit_client.kit import ChoiceId, Kit, Message, Sender

log = logging.getLogger("dixit_adapters.discord")

Interaction = discord.Interaction[Any]

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    read_message_history=True,
)


class Interactions:
    def __init__(self, kit: Kit, channels: Channels) -> None:
        self._kit, self._channels = kit, channels

    async def command(
        self, interaction: Interaction, work: Callable[..., Awaitable[Message]], about: object
    ) -> None:
        """`work` is the kit's `open`, `join` or `enter`."""
        await interaction.response.defer(ephemeral=True, thinking=True)
        sender = _sender(interaction)
        if lacking := _lacking(interaction):
            text = self._kit.words(sender.channel)("refused.permissions", names=lacking)
            await self._show(interaction, Message.of("refusal", text))
            return
        await self._answer(interaction, partial(work, sender, about, id=str(interaction.id)))

    async def chosen(self, interaction: Interaction) -> None:
        """A button, a menu or a dialog."""
        data, sender = cast(dict[str, Any], interaction.data), _sender(interaction)
        step = Step.read(data["custom_id"])
        chosen = ChoiceId.read(step.choice)
        values = [*filter(None, [step.value]), *data.get("values", ())]
        next_step = Step(step.choice, "", values[0] if values else "")
        if step.then == "text":
            words = self._kit.words(choice=step.choice)
            await interaction.response.send_modal(dialog(words, next_step, chosen.action))
            return
        # Only a message that is private already is replaced, so no hand can land in a channel.
        in_private = bool(interaction.message and interaction.message.flags.ephemeral)
        await interaction.response.defer(ephemeral=True, thinking=not in_private)
        if step.then == "red":
            hand = partial(self._kit.choose, sender, str(chosen._replace(action="hand")))
            await self._answer(interaction, hand, next_step)
            return
        typed = {each["component"]["custom_id"]: each["component"] for each in _fields(data)}
        clue, why = (typed.get(field, {}).get("value") or "" for field in ("clue", "why"))
        texts = (why, None) if chosen.action == "explain" else (clue, why)
        work = partial(
            self._kit.choose, sender, step.choice, values, *texts, id=str(interaction.id)
        )
        await self._answer(interaction, work)

    async def _answer(
        self,
        interaction: Interaction,
        work: Callable[[], Awaitable[Message]],
        step: Step | None = None,
    ) -> None:
        try:
            message = await work()
        except Exception:
            log.exception("A click or command failed")
            words = self._kit.words(str(interaction.channel_id))
            message = Message.of("refusal", words("refused.internal"))
        # What a click on a post has done, everyone sees in the channel.
        if message.kind == "done" and interaction.message:
            await interaction.delete_original_response()
        else:
            await self._show(interaction, message, step)

    async def _show(
        self, interaction: Interaction, message: Message, step: Step | None = None
    ) -> None:
        files = await self._channels.files(message)
        await interaction.edit_original_response(
            view=layout(message, bool(files), step),
            attachments=files,
            allowed_mentions=discord.AllowedMentions.none(),
        )


def _sender(interaction: Interaction) -> Sender:
    user = interaction.user
    return Sender(str(user.id), user.display_name, str(interaction.channel_id))


def _fields(data: dict[str, Any]) -> list[dict[str, Any]]:
    return [label for label in data.get("components", ()) if "component" in label]


def _lacking(interaction: Interaction) -> list[str]:
    """By their names in Discord's settings."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    needless = "send_messages" if in_thread else "send_messages_in_threads"
    return [
        name.replace("read_messages", "view_channel").replace("_", " ").title()
        for name, needed in PERMISSIONS
        if needed and name != needless and not getattr(interaction.app_permissions, name)
    ]
