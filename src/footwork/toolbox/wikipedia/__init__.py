"""The `wikipedia` tool."""
