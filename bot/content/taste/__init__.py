"""What tastes are fitted on, and where their names may be shown."""
