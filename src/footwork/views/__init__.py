"""A run as a trace, as spans, as a page and as an export."""
