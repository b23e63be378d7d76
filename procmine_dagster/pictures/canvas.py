"""A small SVG document. It brings its own light card, so it reads the same on a light and a dark page."""

import base64
import unicodedata
from itertools import accumulate
from xml.etree import ElementTree

from procmine_dagster import markup

WIDTH, MARGIN, TOP = 820, 20, 66
INK, MUTED, RULE, GREY = "#1f2430", "#5b6472", "#e1e4ea", "#a9b0bb"
# Okabe and Ito's colours, which stay apart for colour-blind readers, less their yellow and black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_FONT_SIZE = 13


class Picture:
    def __init__(self, title: str, note: str, body_height: float) -> None:
        self.title = title
        height = round(TOP + body_height + MARGIN)
        self._root = ElementTree.Element(
            "svg",
            {"font-family": "Helvetica, Arial, sans-serif", "font-size": str(_FONT_SIZE)},
            xmlns="http://www.w3.org/2000/svg",
            width=str(WIDTH),
            height=str(height),
            viewBox=f"0 0 {WIDTH} {height}",
        )
        self.add("rect", x=0.5, y=0.5, width=WIDTH - 1, height=height - 1, rx=8, fill="#ffffff", stroke=RULE)
        self.text(MARGIN, 26, title, room=640, font_size=15, font_weight="bold")
        self.text(MARGIN, 46, note, fill=MUTED, font_size=12)

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        """A shape. An underscore in an attribute's name stands for a hyphen."""
        values = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self._root, tag, values)

    def text(self, x: float, y: float, text: str, room: float | None = None, **style: str | float) -> None:
        """One line, centred on `y` and cut to `room` pixels."""
        line = markup.one_line(text)
        element = self.add("text", x=x, y=y + 4.5, **{"fill": INK, **style})
        element.text = line if room is None else _fitted(line, room)

    def rule(self, x: float, top: float, bottom: float, label: str) -> None:
        """A vertical grid line with its label beneath."""
        self.add("line", x1=x, x2=x, y1=top, y2=bottom, stroke=RULE)
        self.text(x, bottom + 12, label, fill=MUTED, font_size=11, text_anchor="middle")

    def svg(self) -> str:
        return ElementTree.tostring(self._root, encoding="unicode")

    def markdown(self) -> str:
        """An image that carries its own data, so showing it fetches nothing."""
        data = base64.b64encode(self.svg().encode()).decode()
        return f"![{markup.markdown(self.title)}](data:image/svg+xml;base64,{data})"


def _fitted(text: str, room: float) -> str:
    """SVG neither wraps nor measures text, so widths are guessed from the kind of letter."""
    ends = list(accumulate(_FONT_SIZE * _width(letter) for letter in text))
    if not ends or ends[-1] <= room:
        return text
    return text[: sum(end <= room - _FONT_SIZE for end in ends)].rstrip() + "…"


def _width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.72 if letter.isupper() else 0.3 if letter in " ijltfr.,:;'" else 0.57
