"""Small SVG charts for the training report, which must open without a plotting library or a network."""

from collections.abc import Mapping, Sequence
from html import escape

Points = Sequence[tuple[float, float]]
_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _MARGIN = 420, 280, 52, 44, 24
_COLOURS = ("#2b6cb0", "#dd6b20", "#888888")


def line_chart(title: str, x_label: str, y_label: str, lines: Mapping[str, Points]) -> str:
    """x runs from 0 to 1, and y from a round number under the lowest point to 1."""
    low = min(int(10 * min((y for points in lines.values() for _, y in points), default=0)) / 10, 0.9)

    def place(x: float, y: float) -> tuple[float, float]:
        height = _HEIGHT - _BOTTOM - _MARGIN
        return round(_LEFT + x * (_WIDTH - _LEFT - _MARGIN), 1), round(
            _MARGIN + (1 - y) / (1 - low) * height, 1
        )

    shapes = [_text(_WIDTH / 2, _HEIGHT - 6, x_label), _text(4, 12, y_label, "start")]
    for step in range(6):
        level = low + (1 - low) * step / 5
        x, y = place(step / 5, level)
        shapes += [
            f'<path d="M{_LEFT} {y}H{_WIDTH - _MARGIN}" stroke="#8884"/>',
            _text(_LEFT - 6, y + 4, f"{level:.2f}", "end"),
            _text(x, _HEIGHT - _BOTTOM + 16, f"{step / 5:g}"),
        ]
    for at, ((name, points), colour) in enumerate(zip(lines.items(), _COLOURS, strict=False)):
        placed = [place(*point) for point in points]
        path = " ".join(f"{x},{y}" for x, y in placed)
        shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes += [f'<circle cx="{x}" cy="{y}" r="2" fill="{colour}"/>' for x, y in placed]
        shapes.append(_text(_WIDTH - _MARGIN - 110 * at, 12, name, "end", colour))
    return _figure(title, _HEIGHT, shapes)


def bar_chart(title: str, shares: Mapping[str, float]) -> str:
    row, left, longest = 18, 170, max(shares.values(), default=0) or 1
    shapes = []
    for at, (name, share) in enumerate(shares.items()):
        width = round(share / longest * (_WIDTH - left - 50), 1)
        shapes += [
            _text(left - 6, row * at + 13, name, "end"),
            f'<rect x="{left}" y="{row * at + 3}" width="{width}" height="12" fill="{_COLOURS[0]}"/>',
            _text(left + width + 4, row * at + 13, f"{share:.0%}", "start"),
        ]
    return _figure(title, row * len(shares) + 4, shapes)


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "currentColor") -> str:
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="12" fill="{colour}">{escape(text)}</text>'
    )


def _figure(title: str, height: int, shapes: Sequence[str]) -> str:
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(title)}">'
        f"{''.join(shapes)}</svg></figure>"
    )
