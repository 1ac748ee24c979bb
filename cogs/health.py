"""Optional /health and /metrics over HTTP, for a supervisor and for Prometheus."""

from contextlib import suppress

import discord
import prometheus_client as prometheus
from aiohttp import web

from bot.client import TightFive
from bot.errors import Refusal, Unavailable
from cogs.ui.cog import Cog


class HealthCog(Cog):
    def __init__(self, bot: TightFive) -> None:
        super().__init__(bot)
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self._interactions = prometheus.Counter(
            "tightfive_interactions", "Interactions received", ["command"], registry=registry
        )
        self._gauges = {
            name: prometheus.Gauge(f"tightfive_{name}", meaning, registry=registry)
            for name, meaning in [
                ("guilds", "Servers that the bot is in"),
                ("gateway_latency_seconds", "Mean time for a heartbeat to be answered"),
                ("rating_changes", "Ratings given, changed or removed, ever"),
            ]
        }
        self._down = set[int]()
        site = web.Application()
        site.add_routes([web.get("/health", self._health), web.get("/metrics", self._metrics)])
        self._runner = web.AppRunner(site, access_log=None)

    async def cog_load(self) -> None:
        host, port = self.app.config.health_host, self.app.config.health_port
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port).start()
        except OSError as error:
            raise Refusal(
                f"Cannot listen on {host}:{port} ({error.strerror}). Change `health_port`."
            ) from None

    async def cog_unload(self) -> None:
        await self._runner.cleanup()

    @Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        command = interaction.command
        self._interactions.labels(command.qualified_name if command else "component").inc()

    @Cog.listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self._down.add(shard)

    @Cog.listener("on_shard_connect")
    @Cog.listener("on_shard_resumed")
    async def on_shard_back(self, shard: int) -> None:
        self._down.discard(shard)

    async def _health(self, request: web.Request) -> web.Response:
        try:
            await self.app.ratings.changes()
        except Unavailable:
            return web.Response(status=503, text="not connected to the database\n")
        if self._down or not self.bot.is_ready():
            return web.Response(status=503, text="not connected to Discord\n")
        return web.Response(text="ok\n")

    async def _metrics(self, request: web.Request) -> web.Response:
        self._gauges["guilds"].set(len(self.bot.guilds))
        self._gauges["gateway_latency_seconds"].set(self.bot.latency)
        with suppress(Unavailable):
            self._gauges["rating_changes"].set(await self.app.ratings.changes())
        return web.Response(
            body=prometheus.generate_latest(self._registry),
            headers={"Content-Type": prometheus.CONTENT_TYPE_LATEST},
        )


async def setup(bot: TightFive) -> None:
    if bot.app.config.health_port:
        await bot.add_cog(HealthCog(bot))
