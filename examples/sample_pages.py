"""A stand-in for Wikipedia that needs no network. Its pages were written for the examples."""

import re

from footwork import tool

PAGES = {
    "Bocchi the Rock!": "A Japanese four-panel manga by Aki Hamazi. Hitori Gotoh, a shy guitarist, joins Kessoku Band.",
    "Bocchi the Rock! (anime)": "A television series by the studio CloverWorks, based on the manga. It began in 2022.",
    "Eiffel Tower": "An iron tower in Paris, finished in 1889. It is 330 metres tall.",
}


@tool(read_only=True)
def wikipedia(query: str) -> str:
    """Search Wikipedia and read the summary of the best page."""
    title = max(PAGES, key=lambda title: len(_words(title) & _words(query)))
    if not _words(title) & _words(query):
        return f"No sample page matches. There are: {', '.join(PAGES)}."
    return f"[Sample page, not from Wikipedia] {title}: {PAGES[title]}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"the"}
