"""The gateway: shards, heartbeats, compression, and sessions that can be resumed or lost."""

import asyncio
import json
import math
import secrets
import time
import zlib
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.standin.world import BOT, TOKEN, user_json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self):
        self.id = secrets.token_hex(8)
        self.sequence = 0
        self.events = deque(maxlen=2000)  # for replay
        self.socket = self.outbox = None

    def send(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.events.append((self.sequence, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, guilds, shards, heartbeat):
        self.guilds, self.shards, self.heartbeat = guilds, shards, heartbeat
        self.sessions = {}  # by shard
        self.logins = []  # each IDENTIFY
        self.logins_left = 1000
        self.max_concurrency = 1  # a shard's bucket is its number modulo this
        self.login_seconds = 0  # between a bucket's logins; on Discord, 5
        self.too_soon = 0  # logins that were refused for that
        self._last_login = {}  # by bucket
        self.waiting = 0  # connections that `open` is holding up
        self.compressed = 0  # connections that asked for it
        self.resumes = 0
        self.close_codes = []  # those that the bot sent
        self.lateness = []  # of each heartbeat, in seconds
        self.open = asyncio.Event()  # clear it to keep a dropped bot waiting
        self.open.set()

    @property
    def connected(self):
        return sum(bool(session.outbox) for session in self.sessions.values()) == self.shards

    def shard_of(self, guild):
        return (guild.id >> 22) % self.shards if guild else 0

    def dispatch(self, guild, event, data):
        """Held for replay if the shard is away, and lost if it has no session."""
        if session := self.sessions.get(self.shard_of(guild)):
            session.send(event, data)

    async def drop(self, shard=0, *, resumable=True, code=4000):
        session = self.sessions[shard] if resumable else self.sessions.pop(shard)
        session.outbox = None
        await session.socket.close(code=code)

    async def serve(self, request):
        self.waiting += 1
        await self.open.wait()
        self.waiting -= 1
        socket, outbox = web.WebSocketResponse(), asyncio.Queue()
        await socket.prepare(request)
        _say(outbox, HELLO, {"heartbeat_interval": self.heartbeat * 1000})
        compress = request.query.get("compress") == "zlib-stream"  # for zstd it sends plain text
        self.compressed += compress
        sending = asyncio.create_task(_send_all(outbox, socket, compress))
        session = last_beat = None
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                message = frame.json()
                op, data, now = message["op"], message["d"], time.perf_counter()
                if op == HEARTBEAT:
                    if last_beat:
                        self.lateness.append(now - last_beat - self.heartbeat)
                    last_beat = now
                    _say(outbox, ACK)
                elif op in (IDENTIFY, RESUME) and data["token"] != TOKEN:
                    await socket.close(code=4004)
                elif op == IDENTIFY:
                    session = self._identify(data, socket, outbox, address_of(request))
                elif op == RESUME:
                    session = self._resume(data, socket, outbox)
            if frame.type is WSMsgType.CLOSE:
                self.close_codes.append(frame.data)
        finally:
            sending.cancel()
            if session and session.outbox is outbox:
                session.outbox = None
        return socket

    def _identify(self, data, socket, outbox, address):
        self.logins.append(data)
        self.logins_left -= 1
        shard, now = data["shard"][0], time.perf_counter()
        bucket = shard % self.max_concurrency
        if now - self._last_login.get(bucket, -math.inf) < self.login_seconds:
            self.too_soon += 1
            _say(outbox, INVALID_SESSION, False)
            return None
        self._last_login[bucket] = now
        session = self.sessions[shard] = Session()
        session.socket, session.outbox = socket, outbox
        guilds = [g for g in self.guilds if g.installed and self.shard_of(g) == shard]
        ready = {
            "user": user_json(BOT),
            "application": {"id": str(BOT), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": address,
            "shard": data["shard"],
        }
        session.send("READY", ready)
        for guild in guilds:
            session.send("GUILD_CREATE", guild.json())
        return session

    def _resume(self, data, socket, outbox):
        session = next((s for s in self.sessions.values() if s.id == data["session_id"]), None)
        if not session:
            _say(outbox, INVALID_SESSION, False)
            return None
        self.resumes += 1
        session.socket, session.outbox = socket, outbox
        for sequence, frame in session.events:
            if sequence > (data["seq"] or 0):
                outbox.put_nowait(frame)
        session.send("RESUMED", {})
        return session


def address_of(request):
    return f"{'wss' if request.secure else 'ws'}://{request.host}/gateway"


def _say(outbox, op, data=None):
    outbox.put_nowait(json.dumps({"op": op, "d": data}))


async def _send_all(outbox, socket, compress):
    stream = zlib.compressobj(1)  # one for the whole connection, flushed after each frame
    with suppress(ConnectionError):
        while True:
            frame = await outbox.get()
            if compress:
                data = stream.compress(frame.encode()) + stream.flush(zlib.Z_SYNC_FLUSH)
                await socket.send_bytes(data)
            else:
                await socket.send_str(frame)
