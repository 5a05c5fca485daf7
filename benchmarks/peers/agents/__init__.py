"""One module a peer, imported only in that peer's environment.

Each has a class `Peer(tools, url, key)`. Its `run(prompt)` gives the final answer, and its `warm_up()` sends the
standing prompt in one request for one token.
"""

MAX_STEPS = 10
MAX_TOKENS = 1024
"""For one reply, as in Footwork."""
REQUEST_SECONDS = 3600
"""So long that only the task's own timeout ends a request. A long prompt takes minutes on a CPU."""
