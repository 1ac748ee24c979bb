"""What the cogs share. This is not an extension."""
