"""`footwork serve`: the console, its JSON API and the OpenAI-compatible endpoint. None of it is public Python."""
