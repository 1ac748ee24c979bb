"""The real process under load, through the loopback stand-in, beside a bare discord.py bot."""
