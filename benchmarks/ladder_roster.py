"""Rosters of several sizes on a real server, beside uploads: python -m benchmarks.ladder_roster"""

from __future__ import annotations

import tempfile
import urllib.parse
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic, sleep

from tests.serving import Person, Server, hidden_fields

SIZES = 300, 1200, 4900
UPLOADERS = 30
ROSTER, CONFIRM = "/organiser/roster/", "/organiser/plan/"


def timed(step: Callable[[], str]) -> tuple[float, str]:
    began = monotonic()
    page = step()
    return monotonic() - began, page


def enrol(organiser: Person, token: dict[str, str], roster: str) -> tuple[float, float]:
    """Return the seconds until the preview, and from its confirmation to the organiser's page."""
    parts = [f'name="{name}"\r\n\r\n{value}' for name, value in token.items()]
    parts.append(f'name="roster"; filename="class.csv"\r\n\r\n{roster}')
    body = "".join(f"--b\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--b--"
    kind = {"Content-Type": "multipart/form-data; boundary=b"}
    to_preview, page = timed(lambda: organiser.get(ROSTER, body.encode(), **kind))
    fields = urllib.parse.urlencode(hidden_fields(page, CONFIRM)).encode()
    to_confirm, page = timed(lambda: organiser.get(CONFIRM, fields))
    assert "rows in class.csv" in page
    return to_preview, to_confirm


def measure(file: Path, size: int) -> str:
    file.write_text('game = "yukon"\n')
    roster = "name,id\n" + "".join(f"Student {n},{n}\n" for n in range(1, size + 1))
    with Server(file, "--workers", 1, apart=True) as server, ThreadPoolExecutor(1) as thread:
        organiser = Person(server)
        code = organiser.become_organiser()
        uploaders = [Person(server).join(code, f"uploader-{n}") for n in range(UPLOADERS)]
        token = hidden_fields(organiser.get("/organiser/"), ROSTER)
        enrolling, waits = thread.submit(enrol, organiser, token, roster), []
        while uploaders and not enrolling.done():
            # This one is refused at once, so that no check competes for the cores.
            waits.append(timed(lambda: str(uploaders.pop().upload(b"no zip", "bot.zip")))[0])
            sleep(0.2)
        preview, confirm = enrolling.result()
    return f"| {size:,} | {preview:.1f} s | {confirm:.1f} s | {max(waits):.2f} s |"


def main() -> None:
    print("| Rows | Preview | Confirmation | An upload's longest wait |\n|--:|--:|--:|--:|")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder, "class.toml"), size), flush=True)


if __name__ == "__main__":
    main()
