"""Invented papers in the forms that people bring them in."""

import io
import textwrap
import zipfile
from xml.sax.saxutils import escape

import pypdfium2
from reportlab.pdfbase.pdfdoc import PDFDictionary
from reportlab.pdfgen.canvas import Canvas

_PEOPLE = ["Mara Quill", "Tobias Renn", "Ines Valcor", "Nadia Orlo", "Peter Skarn", "Lena Ostrav", "Karl Dunmer"]
_SUBJECTS = [
    "tidal sensors",
    "offline caches",
    "soil probes",
    "canal traffic",
    "harbour fog",
    "sea walls",
    "buoy clocks",
]
_METHODS = ["Detecting faults", "Profiling workloads", "Forecasting demand", "Verifying protocols", "Sampling events"]
TITLES = [f"{method} in large networks of {subject}" for method in _METHODS for subject in _SUBJECTS]
PROSE = "We show that this method is better than the one that was proposed in 2019, and it is also simpler to use. " * 3


def references(count):
    return [
        f"{_PEOPLE[n % 7]} and {_PEOPLE[(n + 3) % 7]}. {title}. In Proceedings of the Coastal Computing Conference, pages {n + 1}-{n + 9}, {1990 + n}."
        for n, title in enumerate(TITLES[:count])
    ]


class Typesetter:
    """Sets lines in columns, with a running head and a number on each page."""

    def __init__(self, columns=1, line_numbers=False, height=420, head_gap=35, **options):
        self._output = io.BytesIO()
        self._canvas = Canvas(self._output, pagesize=(600, height), **options)
        self._columns, self._height, self._line_numbers = columns, height, line_numbers
        self._column = self._page = self._count = 0
        self.y, self._head_gap = height - 60, head_gap
        self._anchors = {}

    def _end_page(self):
        self._page += 1
        self._canvas.setFont("Helvetica", 9)
        self._canvas.drawString(
            60, self._height - 60 + self._head_gap, "Submitted to the Coastal Computing Conference 2024"
        )
        self._canvas.drawString(300, 20, str(self._page))
        self._canvas.showPage()

    def paragraph(self, text, size=9, hang=0, space=0):
        for number, line in enumerate(textwrap.wrap(text, 108 // self._columns - 4)):
            if self.y < 50:
                self._column, self.y = (self._column + 1) % self._columns, self._height - 60
                if not self._column:
                    self._end_page()
            left, self._count = 60 + 500 // self._columns * self._column, self._count + 1
            self._canvas.setFont("Helvetica", size)
            if self._line_numbers:
                self._canvas.drawString(left - 30, self.y, f"{self._count:03}")
            self._canvas.drawString(left + hang * bool(number), self.y, line)
            self.y -= size * 1.25
        self.y -= space
        return self

    def drawn(self, text, x, y, size=9, mode=0):
        """Text at a place of its own, outside the flow. Mode 3 leaves it unpainted."""
        written = self._canvas.beginText(x, y)
        written.setFont("Helvetica", size)
        written.setTextRenderMode(mode)
        written.textOut(text)
        written.setTextRenderMode(0)
        self._canvas.drawText(written)
        return self

    def new_page(self):
        self._end_page()
        self._column, self.y = 0, self._height - 60
        return self

    def anchor(self, name):
        """A named place that a link can lead to."""
        self._anchors[name] = self._canvas.bookmarkPage(name)
        return self

    def heading(self, text):
        return self.paragraph(text, size=13, space=4)

    def entries(self, texts, label="", hang=12, space=0, first=1):
        for number, text in enumerate(texts, first):
            self.paragraph(label.format(number) + text, hang=hang, space=space)
        return self

    def done(self):
        self._end_page()
        if self._anchors:
            self._canvas._doc.Catalog.Dests = PDFDictionary(self._anchors)
        self._canvas.save()
        return self._output.getvalue()


def pdf(texts, **options):
    return Typesetter(**options).paragraph(PROSE).heading("References").entries(texts, "[{}] ").done()


def page_of_prose(number):
    """Lines that were the same on every page would be running heads."""
    return f"We show that this is not the way that {TITLES[number % len(TITLES)].lower()} was done before. " * 4


def with_footnotes(notes, label="{} ", per_page=3):
    """A typesetter at the top of a new page, after pages of prose with the notes below it in smaller type."""
    setter = Typesetter(height=800)
    for first in range(0, len(notes), per_page):
        setter.paragraph(page_of_prose(first), size=10, space=100)
        for number, note in enumerate(notes[first : first + per_page], first + 1):
            setter.paragraph(label.format(number) + note, size=8)
        setter.new_page()
    return setter


def picture(document, format):
    """The first page as a PNG, a JPEG, or a PDF that holds only its picture."""
    output = io.BytesIO()
    pypdfium2.PdfDocument(document)[0].render(3).to_pil().convert("RGB").save(output, format, resolution=216)
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def word(*paragraphs):
    """A paragraph is its text, or (field code,), which Word would cut into runs."""

    def runs(content):
        if isinstance(content, str):
            return f"<w:r><w:t>{escape(content)}</w:t></w:r>"
        code = "".join(
            f"<w:r><w:instrText>{escape(part)}</w:instrText></w:r>" for part in (content[0][:40], content[0][40:])
        )
        return f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{code}<w:r><w:fldChar w:fldCharType="end"/></w:r>'

    body = "".join(f"<w:p>{runs(content)}</w:p>" for content in paragraphs)
    document = f'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})
