"""A figure as a picture file."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCREEN_DPI = 100
PNG_DPI = 150  # sharp on a dense screen


def png(figure: Figure) -> bytes:
    """The figure as a PNG file's bytes, the same each time."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # A box in the picture says that no font has the character; once is enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        dpi = PNG_DPI if figure.get_figheight() < 10 else SCREEN_DPI
        figure.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()
