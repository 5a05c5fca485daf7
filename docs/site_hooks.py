"""MkDocs hooks that add the READMEs to the site. Links are written for GitHub, and are adjusted here."""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parent.parent
# Each page from outside docs/, by its place in the site.
OUTSIDE = {"index.md": "README.md", "index.zh.md": "README.zh.md", "examples.md": "examples/README.md"}


def on_files(files, config):
    for place, source in OUTSIDE.items():
        files.append(File.generated(config, place, content=(ROOT / source).read_text(encoding="utf-8")))


def on_page_markdown(markdown, page, config, files):
    here = page.file.src_uri
    folder = posixpath.dirname(OUTSIDE.get(here, f"docs/{here}"))
    places = {source: place for place, source in OUTSIDE.items()}

    def adjusted(link):
        text, path, anchor = link.groups("")
        source = posixpath.normpath(posixpath.join(folder, path))
        if source in places or source.startswith("docs/"):
            place = places.get(source) or source.removeprefix("docs/")
            return f"[{text}]({posixpath.relpath(place, posixpath.dirname(here) or '.')}{anchor})"
        # The site has no copy of other files. A link to nothing is left for MkDocs to report.
        return text if (ROOT / source).exists() else link[0]

    return re.sub(r"\[([^\[\]]+)\]\(([\w./-]+)(#[^)]+)?\)", adjusted, markdown)
