"""The journal in PostgreSQL, for runs that several machines share."""
