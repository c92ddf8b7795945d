"""Matplotlib's fonts, registered for every PDF: the standard ones lack most of Unicode."""

from importlib.metadata import distribution

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont


def _registered(name: str) -> str:
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    registerFont(TTFont(name, str(file)))
    return name


FONT, BOLD = _registered("DejaVuSans"), _registered("DejaVuSans-Bold")
