"""xkcd's JSON API: /info.0.json is the latest comic, and /N/info.0.json any other."""

import aiohttp

from bot.content.xkcd.record import read_record
from bot.errors import Refusal
from models.xkcd.comic import Page

TIMEOUT_SECONDS = 10
MAX_BYTES = 1_000_000
_HEADERS = {"User-Agent": "tightfive (a self-hosted Discord bot)"}


async def fetch_page(site: str, num: int | None = None) -> Page | None:
    """A comic or, with no number, the latest. None if the site says that there is no such comic."""
    address = site.rstrip("/") + (f"/{num}" if num else "") + "/info.0.json"
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with aiohttp.request("GET", address, headers=_HEADERS, timeout=timeout) as response:
            if response.status == 404 and num:
                return None
            if response.status != 200:
                raise Refusal(f"xkcd answered with status {response.status}.")
            page = read_record(await _body(response))
    except TimeoutError:
        raise Refusal(f"xkcd did not answer in {TIMEOUT_SECONDS} s.") from None
    except aiohttp.ClientError:
        raise Refusal("xkcd cannot be reached.") from None
    except ValueError:
        raise Refusal("xkcd's answer was not a comic.") from None
    if num and page.comic.num != num:
        raise Refusal(f"xkcd answered with comic {page.comic.num} when asked for {num}.")
    return page


async def _body(response: aiohttp.ClientResponse) -> bytes:
    body = b""
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_BYTES:
            raise Refusal(f"xkcd's answer was over {MAX_BYTES:,} bytes.")
    return body
