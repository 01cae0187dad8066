"""People in the stand-in's server, who can only use what a message offers them."""

from tests.adapters.discord_stand_in.limits import BUTTON, EPHEMERAL, MENU, text_of, walk
from tests.adapters.discord_stand_in.server import GUILD, shown, user
from tests.support.waiting import eventually

ALL_PERMISSIONS = 2**50 - 1
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


class Channel:
    def __init__(self, discord, id, thread=False, permissions=ALL_PERMISSIONS):
        self.discord, self.id, self.permissions = discord, id, permissions
        self.messages = discord.channels[id]
        self.payload = {"id": id, "type": 11 if thread else 0, "name": "games", "position": 0}
        if thread:
            times = {"auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
            self.payload |= {"parent_id": "1", "owner_id": "1", "message_count": 0}
            self.payload |= {"member_count": 1, "thread_metadata": {"archived": False, **times}}

    def text(self):
        return "\n".join(map(text_of, self.messages))

    async def post(self, text):
        """The latest post that holds this text, once there is one, as it looks then."""

        def found():
            assert not self.discord.breaches
            return next((dict(m) for m in reversed(self.messages) if text in text_of(m)), None)

        return await eventually(found, f"a post with {text!r}")


def menu_in(message):
    return next(part for part in walk(message["components"]) if part["type"] == MENU)


class Person:
    """Each act returns what only they then see: a message, a dialog, or None."""

    def __init__(self, channel, id, name):
        self.channel, self.id, self.name = channel, id, name

    async def command(self, **options):
        (command,) = self.channel.discord.commands
        assert options.keys() <= {option["name"] for option in command["options"]}
        given = [
            {"name": n, "type": _OPTION_TYPES[type(v)], "value": v} for n, v in options.items()
        ]
        return await self._act(2, {"id": "700", "name": "dixit", "type": 1, "options": given})

    async def click(self, message, label):
        buttons = {p["label"]: p for p in walk(message["components"]) if p["type"] == BUTTON}
        data = {"component_type": BUTTON, "custom_id": buttons[label]["custom_id"]}
        return await self._act(3, data, message)

    async def pick(self, message, first=0):
        """As few options as the menu allows, from this one on."""
        menu = menu_in(message)
        values = [option["value"] for option in menu["options"][first:][: menu["min_values"]]]
        data = {"component_type": MENU, "custom_id": menu["custom_id"], "values": values}
        return await self._act(3, data, message)

    async def submit(self, dialog, *texts):
        boxes = [label["component"] for label in dialog["components"]]
        filled = [
            {"type": 18, "component": {"type": 4, "custom_id": box["custom_id"], "value": text}}
            for box, text in zip(boxes, texts, strict=True)
        ]
        data = {"custom_id": dialog["custom_id"], "components": filled}
        return await self._act(5, data, dialog["_from"])

    async def _act(self, kind, data, message=None):
        channel, discord = self.channel, self.channel.discord
        payload = {
            "type": kind,
            "data": data,
            "guild_id": GUILD,
            "guild_locale": "en-US",
            "channel_id": channel.id,
            "channel": channel.payload,
            "member": {"user": user(self.id, self.name), "roles": [], "flags": 0},
            "app_permissions": str(channel.permissions),
            "attachment_size_limit": 10 * 2**20,
        }
        if message:
            payload |= {"message": shown(message), "_message": message}
        interaction = await discord.interact(payload)
        await eventually(lambda: interaction.done.is_set() or discord.breaches, "the bot's answer")
        assert not discord.breaches
        if interaction.dialog:
            return interaction.dialog | {"_from": message}
        assert interaction.original is None or interaction.original["flags"] & EPHEMERAL
        return interaction.original
