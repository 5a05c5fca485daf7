"""The `pdf` tool."""
