"""OpenAI's Chat Completions protocol, as OpenAI, DeepSeek and compatible servers speak it."""
