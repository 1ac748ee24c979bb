"""Arrays and text in, scores and text out. No Discord, SQL, network or asyncio."""
