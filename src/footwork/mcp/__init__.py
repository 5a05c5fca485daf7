"""The Model Context Protocol: other programs' tools as ours, and ours as theirs."""
