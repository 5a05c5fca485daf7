"""The `web` tool."""
