"""A timeline as a picture: a PNG from matplotlib, or else SVG."""

from __future__ import annotations

import io
import warnings
from base64 import b64encode
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCREEN_DPI = 100
PNG_DPI = 150  # sharp on a dense screen


class Picture(NamedTuple):
    """A MIME type and its data, as a notebook's output holds them, and its words."""

    type: str
    data: bytes | str
    alt: str

    @property
    def address(self) -> str:
        """For the `src` of an <img>, which then needs no file."""
        data = self.data.encode() if isinstance(self.data, str) else self.data
        return f"data:{self.type};base64,{b64encode(data).decode()}"


def picture(timeline: Any) -> Picture:
    """A matplotlib figure, or an SVG drawing, as a notebook holds it."""
    alt = getattr(timeline, "alt", "")  # A figure that the caller made has none.
    if hasattr(timeline, "svg"):
        return Picture("image/svg+xml", timeline.svg, alt)
    return Picture("image/png", png(timeline), alt)


def png(figure: Figure) -> bytes:
    """The figure as a PNG file's bytes, the same each time."""
    if hasattr(figure, "svg"):
        raise TypeError("png() needs matplotlib, which is not here. Use picture().")
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # A box in the picture says that no font has the character; once is enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        dpi = PNG_DPI if figure.get_figheight() < 10 else SCREEN_DPI
        figure.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()
