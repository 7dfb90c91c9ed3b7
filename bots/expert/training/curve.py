"""A learning curve as a picture."""

from collections.abc import Sequence

LEFT, RIGHT, TOP, BOTTOM = 50, 560, 40, 260


def draw(curve: Sequence[tuple[int, float]], rounds: int, title: str) -> str:
    low, high = min(value for _, value in curve), max(value for _, value in curve)

    def height(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low or 1)

    points = [f"{LEFT + (RIGHT - LEFT) * done / rounds:.0f},{height(y):.0f}" for done, y in curve]
    levels = [
        f'<path d="M{LEFT} {height(value):.0f}H{RIGHT}" stroke="#ddd"/>'
        f'<text x="{LEFT - 6}" y="{height(value) + 4:.0f}" text-anchor="end">{value:.1f}</text>'
        for value in (low, (low + high) / 2, high)
    ]
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 580 295" style="font: 13px sans-serif">
<rect width="580" height="295" fill="#fff"/>
<text x="{LEFT}" y="22" font-weight="bold">{title}</text>
{"".join(levels)}
<polyline points="{" ".join(points)}" fill="none" stroke="#14634a" stroke-width="2.5"/>
<text x="{LEFT}" y="282">0</text>
<text x="{RIGHT}" y="282" text-anchor="end">{rounds:,} rounds</text>
</svg>
"""
