"""What the report's tests put into their tournaments, and how they read a page back."""

import base64
import contextlib
import html
import json
import re
import shutil
import sqlite3
import zlib

from tests.cups import needs

needs_chromium = needs(shutil.which("chromium"), "a browser: chromium on the PATH")

SEED = "a seed that nobody may learn"
HOSTILE_NAME = '</script><img src=x onerror=alert(1)>"{0}[AS]\x1b[2J'
SHOWN_NAME = HOSTILE_NAME.replace("\x1b", r"\x1b")
HOSTILE_ERROR = "</pre><!--<script>alert(2)</script>"
HOSTILE_SOURCE = f"""\
from referee import sdk

def choose(turn):
    raise RuntimeError({HOSTILE_ERROR!r} + "\\x1b[31m " + __file__)

sdk.run(choose)
"""
LONG_NAMES = ["cs101-team-alpha-with-a-long-name-v1", "cs101_team_alpha_with_a_long_name_v2"]


DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}

# The texts whose contrast with all that may lie behind them is below WCAG's 4.5 to 1.
FAINT_TEXTS = r"""() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of ["white", ...layers]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => linear(part / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const backdrops = (node) => {
    if (!node) return [[]];
    const { backgroundColor, backgroundImage } = getComputedStyle(node);
    const stops = backgroundImage.match(/rgba?\([^)]*\)/g) ?? ["transparent"];
    const below = backdrops(node.parentElement);
    return below.flatMap((layers) => stops.map((stop) => [...layers, backgroundColor, stop]));
  };
  const contrast = (node) => Math.min(...backdrops(node).map((layers) => {
    const [a, b] = [luminance(layers), luminance([...layers, getComputedStyle(node).color])];
    return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05);
  }));
  const hasText = (node) => [...node.childNodes].some((each) => each.data?.trim());
  const nodes = [...document.querySelectorAll("body *:not(svg *)")];
  const shown = nodes.filter((node) => hasText(node) && node.checkVisibility());
  const faint = shown.filter((node) => contrast(node) < 4.5);
  const told = faint.map((node) => `${contrast(node).toFixed(2)} ${node.outerHTML.slice(0, 80)}`);
  return { checked: shown.length, faint: told };
}"""


def report_of(cup):
    return cup.results / "report.html"


def altered(cup, folder, script):
    """A copy of a tournament's store, changed by some SQL."""
    folder.mkdir(exist_ok=True)
    shutil.copy(cup.results / "results.sqlite", folder)
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as store:
        store.executescript(script)
    return folder


def text_in(page, section):
    """The words of the element with this id or class, which holds none of its own kind."""
    found = re.search(rf'<(\w+) [^>]*"{section}"[^>]*>(.*?)</\1>', page.read_text("utf-8"), re.S)
    return " ".join(html.unescape(re.sub(r"</?(b|bdi)\b[^>]*>|(<[^>]*>)", _gap, found[2])).split())


def _gap(tag):
    return " " if tag[2] else ""


def with_scene(page, target, **changes):
    """A copy of a page whose game 1 is one frame: its deal, with these changes to the scene."""
    packed = recordings_in(page)[1]["frames"]
    deal = json.loads(zlib.decompress(base64.b64decode(packed)))[0]
    deal[-1] |= changes
    repacked = base64.b64encode(zlib.compress(json.dumps([deal]).encode())).decode()
    target.write_text(page.read_text("utf-8").replace(packed, repacked), "utf-8")
    return target


def recordings_in(page):
    data = re.search(r'id="replays-data">(.*?)</script>', page.read_text("utf-8"))
    return {recording["game"]: recording for recording in json.loads(data[1])["recordings"]}


def everything_in(page):
    """The page's text, and that of the frames which are packed in it."""
    packed = (base64.b64decode(recording["frames"]) for recording in recordings_in(page).values())
    return page.read_text("utf-8") + "".join(zlib.decompress(each).decode() for each in packed)
