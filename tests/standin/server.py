"""The stand-in as a whole, and what members do on it."""

from collections import OrderedDict
from contextlib import asynccontextmanager

from aiohttp import web

from tests.standin.gateway import Gateway
from tests.standin.rest import Rest
from tests.standin.world import (
    BOT,
    DM,
    MANAGE_GUILD,
    USUAL,
    Channel,
    Guild,
    Interaction,
    Message,
    User,
    emoji_json,
    member_json,
    snowflake,
    user_json,
)

COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5
KEPT = 20_000  # messages and interactions; a benchmark makes many more

_OPTION_TYPES = {str: 3, int: 4, bool: 5, User: 6, Channel: 7, float: 10, bytes: 11}


class StandIn:
    def __init__(self, *, shards=1, heartbeat=41.25, checked=True):
        self.guilds, self.channels, self.managers = [], {}, set()
        self.messages, self.interactions, self.files = OrderedDict(), OrderedDict(), {}
        self.gateway = Gateway(self.guilds, shards, heartbeat)
        self.rest = Rest(self, checked=checked)
        self.port = None

    @asynccontextmanager
    async def serving(self, tls=None):
        site = web.Application(client_max_size=30 << 20)
        site.add_routes([web.get("/gateway", self.gateway.serve), *self.rest.routes()])
        site.add_routes([web.get("/files/{id}", self._file)])
        runner = web.AppRunner(site, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024, ssl_context=tls).start()
            self.port = runner.addresses[0][1]
            yield self
        finally:
            await runner.cleanup()

    def add_guild(self, channels=1, *, installed=True, id=None):
        guild = Guild(installed, id or snowflake())
        guild.channels += [self.add_channel(guild) for _ in range(channels)]
        self.guilds.append(guild)
        if installed:
            self.gateway.dispatch(guild, "GUILD_CREATE", guild.json())
        return guild

    def add_channel(self, guild, **traits):
        channel = Channel(guild, **traits)
        self.channels[channel.id] = channel
        return channel

    def create_channel(self, guild):
        """One that the running bot is told of."""
        guild.channels.append(channel := self.add_channel(guild))
        self.gateway.dispatch(guild, "CHANNEL_CREATE", channel.json())
        return channel

    def keep(self, message):
        _remember(self.messages, message.id, message)
        return message

    def history(self, channel):
        """What everyone can see there, oldest first."""
        return [
            one for one in self.messages.values() if one.channel is channel and not one.ephemeral
        ]

    def say(self, user, channel, text):
        """The bot has no intent for members' messages, so it finds this only in the history."""
        return self.keep(Message(channel, {"content": text}, author=user))

    def delete(self, message):
        del self.messages[message.id]

    def delete_channel(self, channel):
        del self.channels[channel.id]
        channel.guild.channels.remove(channel)
        self.gateway.dispatch(channel.guild, "CHANNEL_DELETE", channel.json())

    def command(self, user, channel, name, /, *, focused=None, **values):
        """`name` may hold subcommands. With `focused`, this asks for that option's choices."""
        root, *branches = name.split()
        resolved = {}
        options = [
            {"name": key, "type": _OPTION_TYPES[type(value)], "value": self._value(value, resolved)}
            | ({"focused": True} if key == focused else {})
            for key, value in values.items()
        ]
        for kind, branch in enumerate(reversed(branches), 1):
            options = [{"name": branch, "type": kind, "options": options}]
        data = {"id": "1", "name": root, "type": 1, "options": options, "resolved": resolved}
        return self._interact(AUTOCOMPLETE if focused else COMMAND, user, channel, data)

    def command_on(self, user, message, name):
        """A command from a message's context menu."""
        id = str(message.id)
        data = {"id": "1", "name": name, "type": 3, "target_id": id}
        data["resolved"] = {"messages": {id: message.json()}}
        return self._interact(COMMAND, user, message.channel, data)

    def use(self, user, message, control, *values):
        """Press a button, or choose values in a select."""
        resolved = {}
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        if control["type"] != 2:
            data["values"] = [self._value(value, resolved) for value in values]
        if resolved:
            data["resolved"] = resolved
        return self._interact(COMPONENT, user, message.channel, data, message)

    def submit(self, opener, text="", **fields):
        """Fill in the form that answered an interaction: `fields` by custom id, else `text`."""
        form, resolved = opener.callback["data"], {}

        def fill(item):
            match item:
                case {"components": row}:
                    return item | {"components": [fill(inner) for inner in row]}
                case {"component": labelled}:
                    return item | {"component": fill(labelled)}
                case {"custom_id": id} if id in fields:
                    return item | {
                        "values" if isinstance(fields[id], list) else "value": fields[id]
                    }
                case {"options": [first, *_]}:
                    return item | {"values": [first["value"]]}
                case {"channel_types": _}:
                    return item | {"values": [self._value(opener.channel, resolved)]}
            return item | {"value": item.get("value") or text[: item.get("max_length")]}

        data = fill({key: form[key] for key in ("custom_id", "components")})
        data["resolved"] = resolved
        return self._interact(FORM, opener.user, opener.channel, data, opener.source)

    def react(self, user, message, emoji, *, burst=False):
        message.reactions.setdefault(emoji, set()).add((user, burst))
        extra = {"message_author_id": str(message.author)}
        if message.channel.guild:
            extra["member"] = member_json(user)
        self._reaction("ADD", message, _by(user, emoji, burst) | extra)

    def unreact(self, user, message, emoji, *, burst=False):
        message.reactions[emoji].discard((user, burst))
        self._reaction("REMOVE", message, _by(user, emoji, burst))

    def clear(self, message):
        message.reactions.clear()
        self._reaction("REMOVE_ALL", message, {})

    def _reaction(self, change, message, details):
        channel = message.channel
        if channel.joined:
            data = channel.where | {"message_id": str(message.id)} | details
            self.gateway.dispatch(channel.guild, f"MESSAGE_REACTION_{change}", data)

    def _interact(self, kind, user, channel, data, source=None):
        interaction, guild = Interaction(user, channel, source), channel.guild
        _remember(self.interactions, interaction.token, interaction)
        owner = {"0": str(guild.id if guild else 0)} if channel.joined else {"1": str(user)}
        event = channel.where | {
            "id": str(interaction.id),
            "application_id": str(BOT),
            "type": kind,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel": channel.json(),
            "context": 0 if guild else 1 if channel.kind == DM else 2,
            "authorizing_integration_owners": owner,
            "app_permissions": str(channel.permissions),
            "attachment_size_limit": 10 << 20,
            "locale": "en-US",
        }
        if guild:
            permissions = USUAL | (MANAGE_GUILD if user in self.managers else 0)
            event["member"] = member_json(user) | {"permissions": str(permissions)}
        else:
            event["user"] = user_json(user)
        if source:
            event["message"] = source.json()
        self.gateway.dispatch(guild if channel.joined else None, "INTERACTION_CREATE", event)
        return interaction

    def _value(self, value, resolved):
        """A channel or a file goes by its id, and is described in `resolved`."""
        if isinstance(value, Channel):
            id, group = str(value.id), "channels"
            described = value.json() | {"permissions": str(value.permissions)}
        elif isinstance(value, User):
            id, group, described = str(value), "users", user_json(value)
        elif isinstance(value, bytes):
            id, group = str(snowflake()), "attachments"
            self.files[id], url = value, f"http://127.0.0.1:{self.port}/files/{id}"
            described = {"id": id, "filename": "file.txt", "size": len(value)}
            described |= {"url": url, "proxy_url": url}
        else:
            return value
        resolved.setdefault(group, {})[id] = described
        return id

    async def _file(self, request):
        return web.Response(body=self.files[request.match_info["id"]])


def _by(user, emoji, burst):
    return {"user_id": str(user), "emoji": emoji_json(emoji), "burst": burst, "type": int(burst)}


def _remember(kept, key, value):
    kept[key] = value
    if len(kept) > KEPT:
        kept.popitem(last=False)
