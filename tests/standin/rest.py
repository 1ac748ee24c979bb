"""The REST routes that a bot like ours uses. Any other counts as a violation."""

import asyncio
import json
import re
import time
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from aiohttp import web

from tests.standin import checks
from tests.standin.gateway import address_of
from tests.standin.world import (
    ADD_REACTIONS,
    BOT,
    EPHEMERAL,
    HISTORY,
    LOADING,
    SEND,
    TOKEN,
    VIEW,
    Message,
    user_json,
)

PREFIX = "/api/v10"
DEADLINE = 3
MAX_FILE = 10 << 20
REPLY, THINKING, UPDATE_LATER, UPDATE = 4, 5, 6, 7

_MESSAGE = "/channels/{channel_id}/messages/{message_id}"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


class Request(NamedTuple):
    method: str
    path: str
    body: object
    status: int


class Refused(Exception):
    def __init__(self, status, code=0):
        self.status, self.code = status, code


@dataclass
class Mishap:
    """With a status, the request is refused. Without, its answer waits for `release`."""

    pattern: str  # sought in "METHOD /path"
    status: int | None
    times: int
    met: asyncio.Event = field(default_factory=asyncio.Event)
    release: asyncio.Event = field(default_factory=asyncio.Event)


class Rest:
    def __init__(self, discord, *, checked):
        self._discord, self._checked = discord, checked
        self._mishaps = []
        self.requests = deque(maxlen=5000)
        self.violations = []
        self.late = 0  # callbacks that missed the deadline
        self.commands = []
        self.nonces = {}  # clear it to let some minutes pass
        self.application = {
            "id": str(BOT),
            "name": "Tight Five",
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": user_json(1),
            "verify_key": "",
            "integration_types_config": {"0": {}, "1": {}},
        }

    def fail(self, pattern, status, times=1):
        self._mishaps.append(Mishap(pattern, status, times))
        return self._mishaps[-1]

    def hold(self, pattern):
        return self.fail(pattern, None)

    def seen(self, pattern):
        return [r for r in self.requests if re.search(pattern, f"{r.method} {r.path}")]

    def routes(self):
        table = [
            ("GET", "/users/@me", lambda *_: user_json(BOT)),
            ("GET", "/users/@me/guilds", self._guilds),
            ("GET", "/oauth2/applications/@me", lambda *_: self.application),
            ("PATCH", "/applications/@me", self._edit_application),
            ("GET", "/applications/{application_id}/commands", self._registered),
            ("GET", "/gateway/bot", self._gateway),
            ("PUT", "/applications/{application_id}/commands", self._sync),
            ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", self._callback),
            ("POST", _WEBHOOK, self._follow_up),
            ("*", _WEBHOOK + "/messages/@original", self._reply),
            ("*", _WEBHOOK + "/messages/{message_id}", self._reply),
            ("POST", "/channels/{channel_id}/messages", self._post),
            ("GET", "/channels/{channel_id}/messages", self._history),
            ("*", _MESSAGE, lambda r, body: self._touch(r, body, self._message(r))),
            ("PUT", _MESSAGE + "/reactions/{emoji_name}/@me", self._react),
            ("GET", _MESSAGE + "/reactions/{emoji_name}", self._holders),
            ("*", "/{anything:.*}", self._unknown),
        ]
        return [web.route(m, PREFIX + path, self._handler(path, act)) for m, path, act in table]

    def _guilds(self, request, _):
        after = int(request.query.get("after", 0))
        ids = sorted(g.id for g in self._discord.guilds if g.installed and g.id > after)
        return [{"id": str(id), "name": "A server"} for id in ids[: int(request.query["limit"])]]

    def _handler(self, template, act):
        async def handle(request):
            path, body = request.path.removeprefix(PREFIX), await self._body(request)
            mishap = self._mishap(f"{request.method} {path}")
            try:
                if mishap and mishap.status:
                    raise Refused(mishap.status)
                self._check(request, template, body)
                result = act(request, body)
                response = web.Response(status=204) if result is None else _json(result)
            except Refused as refused:
                error = {"message": "Refused", "code": refused.code, "retry_after": 0.05}
                response = _json(error, refused.status)
            self.requests.append(Request(request.method, path, body, response.status))
            if mishap and not mishap.status:
                await mishap.release.wait()
            return response

        return handle

    def _mishap(self, line):
        for mishap in self._mishaps:
            if mishap.times and re.search(mishap.pattern, line):
                mishap.times -= 1
                mishap.met.set()
                return mishap
        return None

    async def _body(self, request):
        if request.content_type != "multipart/form-data":
            return json.loads(await request.read() or "null")
        body = None
        async for part in await request.multipart():
            data = await part.read()
            if part.name == "payload_json":
                body = json.loads(data)
            elif len(data) > MAX_FILE:
                self.violations.append(f"{part.filename} is over 10 MiB")
        return body

    def _check(self, request, template, body):
        if "_token}" not in template and request.headers.get("Authorization") != f"Bot {TOKEN}":
            raise Refused(401)
        for problem in checks.problems(request.method, template, body) if self._checked else ():
            self._violate(request, problem, 400, 50035)

    def _violate(self, request, problem, status, code):
        self.violations.append(f"{request.method} {request.path}: {problem}")
        raise Refused(status, code)

    def _unknown(self, request, body):
        self._violate(request, "the stand-in has no such route", 404, 0)

    def _edit_application(self, request, body):
        self.application |= body
        return self.application

    def _gateway(self, request, body):
        gateway = self._discord.gateway
        limit = {"remaining": gateway.logins_left, "max_concurrency": gateway.max_concurrency}
        return {
            "url": address_of(request),
            "shards": gateway.shards,
            "session_start_limit": limit | {"total": 1000, "reset_after": 86_400_000},
        }

    def _sync(self, request, body):
        asked = {str(kind) for command in body for kind in command.get("integration_types") or ()}
        if asked - set(self.application["integration_types_config"]):
            self._violate(request, "the application lacks an install type", 400, 50035)
        self.commands = body
        return self._registered(request, body)

    def _registered(self, request, body):
        return [
            {"id": str(n), "application_id": str(BOT), "description": ""} | command
            for n, command in enumerate(self.commands, 1)
        ]

    def _interaction(self, token):
        if token not in self._discord.interactions:
            raise Refused(404, 10062)
        return self._discord.interactions[token]

    def _callback(self, request, body):
        interaction = self._interaction(request.match_info["interaction_token"])
        if interaction.callback:
            self._violate(request, "answered twice", 400, 40060)
        interaction.waited = time.perf_counter() - interaction.sent
        if interaction.waited > DEADLINE:
            self.late += 1
            interaction.finish()
            self._violate(request, f"answered after {interaction.waited:.1f} s", 404, 10062)
        kind, data, message = body["type"], body.get("data") or {}, None
        if kind == REPLY:
            message = self._create(request, interaction.channel, data, interaction)
        elif kind == THINKING:
            loading = {"flags": data.get("flags", 0) | LOADING}
            message = self._discord.keep(Message(interaction.channel, loading, interaction))
        elif kind in (UPDATE, UPDATE_LATER):
            message = interaction.source
            _edit(message, data)
        interaction.callback, interaction.original = body, message
        if kind not in (THINKING, UPDATE_LATER):
            interaction.finish(message)
        about = {"id": str(interaction.id), "type": 2}
        if not message:
            return {"interaction": about}
        about["response_message_id"] = str(message.id)
        about["response_message_loading"] = kind == THINKING
        about["response_message_ephemeral"] = message.ephemeral
        return {"interaction": about, "resource": {"type": kind, "message": message.json()}}

    def _follow_up(self, request, body):
        interaction = self._interaction(request.match_info["webhook_token"])
        if not interaction.callback:
            self._violate(request, "a follow-up came before the answer", 404, 10015)
        message = interaction.original
        if message and (message.body.get("flags") or 0) & LOADING:
            _edit(message, body)  # the first follow-up takes over "thinking"
        else:
            message = self._create(request, interaction.channel, body, interaction)
        interaction.finish(message)
        return message.json()

    def _reply(self, request, body):
        interaction = self._interaction(request.match_info["webhook_token"])
        id = request.match_info.get("message_id")
        message = self._discord.messages.get(int(id)) if id else interaction.original
        if not message:
            raise Refused(404, 10008)
        if request.method == "PATCH":
            interaction.finish(message)
        elif request.method == "DELETE" and message is interaction.original:
            interaction.original = None
        return self._touch(request, body, message)

    def _touch(self, request, body, message):
        if request.method == "DELETE":
            return self._discord.delete(message)
        if request.method == "PATCH":
            _edit(message, body)
        return message.json()

    def _create(self, request, channel, body, answers=None):
        if not any(body.get(key) for key in ("content", "embeds", "components", "attachments")):
            self._violate(request, "the message is empty", 400, 50006)
        return self._discord.keep(Message(channel, dict(body), answers))

    def _post(self, request, body):
        channel, nonce = self._channel(request, SEND), body.get("nonce")
        message = self.nonces.get(nonce) or self._create(request, channel, body)
        if body.get("enforce_nonce"):
            self.nonces[nonce] = message
        return message.json()

    def _history(self, request, body):
        """Newest first, also when `after` takes the oldest."""
        channel, query = self._channel(request, 0), request.query
        after, before = int(query.get("after", 0)), int(query.get("before", 1 << 64))
        found = [one for one in self._discord.history(channel) if after < one.id < before]
        limit = int(query.get("limit", 50))
        page = found[:limit] if "after" in query else found[-limit:]
        return [one.json() for one in reversed(page)] if channel.permissions & HISTORY else []

    def _channel(self, request, needs):
        channel = self._discord.channels.get(int(request.match_info["channel_id"]))
        if not channel:
            raise Refused(404, 10003)
        if not (channel.joined and channel.permissions & VIEW):
            raise Refused(403, 50001)
        if needs & ~channel.permissions:
            raise Refused(403, 50013)
        return channel

    def _message(self, request, needs=0):
        reads = request.method == "GET" or needs  # editing or deleting its own needs no history
        self._channel(request, HISTORY | needs if reads else 0)
        message = self._discord.messages.get(int(request.match_info["message_id"]))
        if not message or message.ephemeral:
            raise Refused(404, 10008)
        return message

    def _react(self, request, body):
        message, emoji = self._message(request, ADD_REACTIONS), request.match_info["emoji_name"]
        if sum(bool(held) for other, held in message.reactions.items() if other != emoji) >= 20:
            raise Refused(400, 30010)
        self._discord.react(BOT, message, emoji)

    def _holders(self, request, body):
        query, emoji = request.query, request.match_info["emoji_name"]
        holders = self._message(request).holders(emoji, query.get("type") == "1")
        later = [user for user in holders if user > int(query.get("after", 0))]
        return [user_json(user) for user in later[: int(query.get("limit", 25))]]


def _edit(message, changes):
    """An edit cannot change who sees a message."""
    message.body |= changes | {"flags": (message.body.get("flags") or 0) & EPHEMERAL}


def _json(value, status=200):
    # discord.py wants the type without a charset, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(status=status, body=json.dumps(value).encode(), headers=headers)
