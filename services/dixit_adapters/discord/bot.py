"""The bot: its connection to Discord, and `/dixit`."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Range

from dixit_adapters.discord.channels import Channels
from dixit_adapters.discord.interactions import PERMISSIONS, Interaction, Interactions
from dixit_adapters.errors import MistakeError
from dixit_client.kit import Chat, Kit
from dixit_schemas import limits
from dixit_schemas.commands import CreateGame
from dixit_schemas.languages import LANGUAGES, Language
from dixit_schemas.rules import Preset, RuleChoices

_CHOSEN = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Bot(discord.Client):
    """With no `language`, a table has that of its Discord server unless its owner names one."""

    def __init__(self, kit_for: Callable[[Chat], Kit], language: Language | None) -> None:
        # It has no use for voice, so nobody need be warned of missing libraries for it.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self._channels = Channels(self, lambda picture: self._kit.fetch(picture))
        self._kit: Kit = kit_for(self._channels)
        self._interactions = Interactions(self._kit, self._channels)
        self._tree = app_commands.CommandTree(self)
        self._tree.add_command(self._dixit(language))

    async def play(self, token: str, invite: Callable[[str], None]) -> None:
        """Until cancelled. `invite` is given the address that adds the bot to a server."""
        async with self, aclosing(self._channels):
            try:
                await self.login(token)
                await self._tree.sync()
            except discord.LoginFailure:
                raise MistakeError("Discord refused the bot's token. Reset it there.") from None
            except (discord.HTTPException, OSError) as error:
                raise MistakeError(f"Discord cannot be reached ({error}).") from None
            invite(discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS))
            tasks = [asyncio.create_task(work) for work in (self._kit.run(), self.connect())]
            try:
                for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    ended.result()
            except discord.ConnectionClosed as error:
                raise MistakeError(f"Discord has closed the connection ({error.code}).") from None
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _CHOSEN:
            await self._interactions.chosen(interaction)

    def _dixit(self, usual: Language | None) -> app_commands.Command[Any, ..., None]:
        @app_commands.command(description="Play Dixit, the game of pictures and clues, here")
        @app_commands.guild_only()
        @app_commands.guild_install()
        @app_commands.describe(
            rules="classic 4-6 players, modern 3-8, odyssey 3-12, party 6-12, team 6-12 in pairs",
            seconds="The time for each move; by default there is no limit",
            points="End at this score",
            turns="End when everyone has been the storyteller this often",
            late="Let people join after the start",
            language="The table's language",
            deck="One of the host's own decks",
            table="Instead, join a table by its link or code",
            tournament="Instead, enter a tournament by its link",
        )
        async def dixit(
            interaction: Interaction,
            rules: Preset | None = None,
            seconds: Range[int, 1, limits.LONGEST_DEADLINE_SECONDS] | None = None,
            points: Range[int, 1, limits.HIGHEST_TARGET_SCORE] | None = None,
            turns: Range[int, 1, limits.MOST_TURNS_EACH] | None = None,
            late: bool = False,
            language: Language | None = None,
            deck: Range[str, 1, 100] | None = None,
            table: str | None = None,
            tournament: str | None = None,
        ) -> None:
            if table or tournament:
                work = self._kit.join if table else self._kit.enter
                await self._interactions.command(interaction, work, table or tournament)
                return
            chosen = RuleChoices(
                rules or "classic",
                points,
                turns,
                clue_seconds=seconds,
                submit_seconds=seconds,
                vote_seconds=seconds,
                late_join=late,
            )
            named = any((rules, seconds, points, turns, late))
            language = language or usual or _language_of(interaction.guild_locale)
            new = CreateGame(chosen if named else None, deck, language=language)
            await self._interactions.command(interaction, self._kit.open, new)

        return dixit


def _language_of(locale: discord.Locale | None) -> Language:
    language = str(locale).partition("-")[0]
    return language if language in LANGUAGES else "en"
