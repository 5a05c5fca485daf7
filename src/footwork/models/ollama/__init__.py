"""Ollama's native API. Its OpenAI-style one cannot set the context size, and so cuts long prompts silently."""
