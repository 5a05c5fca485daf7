"""The `sql` tool, which reads a database, and the `database` tool, which saves to one."""
