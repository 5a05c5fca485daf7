"""The text of a Word document, as it reads with its tracked changes accepted."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from footwork.core.errors import Unreadable
from footwork.toolbox.files import marks
from footwork.toolbox.files.formulas import FORMULAS, Formula, symbol
from footwork.toolbox.files.numbering import Numbering

MOST_UNPACKED_MEGABYTES = 20
_MOST_COLUMNS = 63
_MOST_BASE_STYLES = 10
# Deleted text, a text box's second copy for old readers, phonetic guides, and formatting (which has its own tabs).
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, RuntimeError, ValueError, OSError)


def docx_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            package = _Package(archive)
            body, reader = package.body(), _Reader(package.part("numbering"), package.part("styles"))
            lines = list(reader.lines(body))
            for kind in ("footnote", "endnote"):
                notes = (note for note in package.part(f"{kind}s") if note.get("type", "normal") == "normal")
                lines += (f"[{kind} {note.get('id')}] {' '.join(reader.lines(note))}" for note in notes)
            return "\n".join(lines)
    except _DAMAGED as error:
        raise Unreadable("is damaged or is not a Word document. Save it again as .docx.") from error


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._room = archive, MOST_UNPACKED_MEGABYTES * 1_000_000

    def body(self) -> Element:
        links = self._parse("_rels/.rels")
        targets = [link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/officeDocument")]
        document = self._parse(targets[0].lstrip("/"))
        if document.tag != "document":
            raise ValueError(f"a {document.tag}, not a document")
        return document

    def part(self, kind: str) -> Element:
        name = f"word/{kind}.xml"
        return self._parse(name) if name in self._archive.namelist() else Element(kind)

    def _parse(self, name: str) -> Element:
        entry = self._archive.getinfo(name)
        self._room -= entry.file_size
        # Word writes only these two methods, and the others unpack with no bound.
        if self._room < 0 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(f"may unpack to over {MOST_UNPACKED_MEGABYTES} MB of text. Split it into smaller files.")
        parser = XMLParser(target=_PlainNames())
        with self._archive.open(entry) as stream:
            parser.feed(stream.read(entry.file_size))  # No further, even if the stated size is false.
        root: Element = parser.close()
        return root


class _PlainNames(TreeBuilder):
    """Drops namespaces, which differ between Word's transitional and strict formats."""

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        return super().start(_local(tag), {_local(name): value for name, value in attributes.items()})

    def end(self, tag: str, /) -> Element:
        return super().end(_local(tag))

    def doctype(self, *_: str) -> None:
        raise ValueError("Word never declares entities, which can expand without end")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


class _Reader:
    def __init__(self, numbering: Element, styles: Element) -> None:
        self._numbering = Numbering(numbering, styles)
        self._styles = {style.get("styleId"): style for style in styles}
        self._paragraph_formats: list[Element] = []

    def lines(self, parent: Element) -> Iterator[str]:
        """A line for each paragraph and each table row."""
        for element in parent:
            if element.tag == "p":
                self._paragraph_formats = self._formats_of(element.find("pPr/pStyle"))
                text = self._text(element).strip()
                if text or element.find("pPr/rPr/del") is None:
                    label = self._numbering.label(element)
                    yield from [f"{label} {text}".strip()] if text else []
            elif element.tag == "tr":
                if element.find("trPr/del") is None:
                    yield " | ".join(self._cells(element))
            elif element.tag not in _UNSEEN:
                yield from self.lines(element)

    def _cells(self, parent: Element) -> Iterator[str]:
        for element in parent:
            if element.tag == "tc":
                yield " ".join(self.lines(element))
                if (span := element.find("tcPr/gridSpan")) is not None:
                    yield from [""] * (min(int(span.attrib["val"]), _MOST_COLUMNS) - 1)
            else:
                yield from self._cells(element)

    def _text(self, element: Element) -> str:
        if element.tag == "t":
            return element.text or ""
        if element.tag in ("footnoteReference", "endnoteReference"):
            return f"[{element.tag.removesuffix('Reference')} {element.get('id')}]"
        if element.tag == "txbxContent":
            return "\n".join(["", *self.lines(element), ""])
        if element.tag in _UNSEEN:
            return ""
        if element.tag in FORMULAS:
            return FORMULAS[element.tag](Formula(element, self._text))
        if element.tag == "sym":
            return symbol(element)
        # Word may split one raised number into several runs.
        groups = groupby(element, self._mark)
        return _CHARACTERS.get(element.tag) or "".join(mark("".join(map(self._text, runs))) for mark, runs in groups)

    def _mark(self, run: Element) -> Callable[[str], str]:
        """What its formatting does to the meaning of a run's text."""
        if run.tag != "r" or run.find("t") is None:
            return str
        formats = [*self._paragraph_formats, *self._formats_of(run.find("rPr/rStyle")), *run.findall("rPr/*")]
        values = {one.tag: one.get("val", "true") for one in formats}
        switched_on = {tag for tag, value in values.items() if value not in ("0", "false", "off")}
        if "vanish" in switched_on:
            return _nothing
        if switched_on & {"strike", "dstrike"}:
            return marks.struck
        return {"superscript": marks.raised, "subscript": marks.lowered}.get(values.get("vertAlign", ""), str)

    def _formats_of(self, named: Element | None) -> list[Element]:
        """Those of the style that is `named`, after those of the styles that it is based on."""
        formats: list[Element] = []
        for _ in range(_MOST_BASE_STYLES):
            if named is None or (style := self._styles.get(named.get("val"))) is None:
                break
            formats, named = style.findall("rPr/*") + formats, style.find("basedOn")
        return formats


def _nothing(_: str) -> str:
    return ""
