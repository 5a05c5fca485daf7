"""The `files` tool."""
