"""The JSON API, which the console uses."""
