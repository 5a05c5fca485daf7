"""Plumbing that knows nothing of runs: paths, threads, text files, HTTP clients and optional imports."""
