"""How large the report on a results folder is, and how long it takes to write and to open.

python -m benchmarks.report_size DIR
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import tempfile
import time
from pathlib import Path

from referee.report.page import write_report
from referee.store.reader import open_store

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def seconds_to_open(page: Path, chromium: str) -> float:
    """From asking for the file until the viewer has drawn its first game."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=OFFLINE).new_page()
        start = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_selector("#viewer[data-game]")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    with open_store(folder) as store:
        print(f"{store.rules.title}: {len(store.field):,} bots, {store.count_played():,} games")

    with tempfile.TemporaryDirectory() as scratch:
        wall, processor = time.perf_counter(), time.process_time()
        page = write_report(folder, Path(scratch, "report.html"))
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        data = re.search(r'id="replays-data">(.*?)</script>', page.read_text("utf-8"))
        assert data
        embedded = len(json.loads(data[1])["recordings"])
        print(f"size: {page.stat().st_size / 1e6:.2f} MB, with {embedded:,} games embedded")
        print(f"written in: {wall:.1f} s ({processor:.1f} s of processor time)")
        if embedded and (chromium := shutil.which("chromium")):
            print(f"opened in: {seconds_to_open(page, chromium):.2f} s")


if __name__ == "__main__":
    main()
