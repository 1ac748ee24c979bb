"""The application: command line, configuration, services and the Discord client."""
