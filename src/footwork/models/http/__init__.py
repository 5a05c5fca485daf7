"""What the models behind a server share: requests, retries, streamed replies and secrets."""
