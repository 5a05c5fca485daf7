"""The `tables` tool, which answers SQL about spreadsheets."""
