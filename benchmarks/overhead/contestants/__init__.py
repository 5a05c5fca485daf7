"""One module for each contestant. Its `prepare(url)` returns a function that makes one run and returns the answer.

All get the same plain function as their tool, and a step limit that just allows the run. The peers do not stream,
which is their default and spares them work. Footwork streams, which is its default.
"""
