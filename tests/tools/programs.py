"""Small bots for these tests, written where a test wants them."""

import textwrap

GOOD = "return turn.legal[0]"


def source(choose=GOOD, before="", after=""):
    """A Python bot, from the body of `choose` and what it does before and after it plays."""
    body = textwrap.indent(textwrap.dedent(choose), "    ")
    start = f"import os, sys, time\nfrom referee import sdk\n{textwrap.dedent(before)}\n"
    return f"{start}def choose(turn):\n{body}\nsdk.run(choose)\n{after}\n"


def script(path, *parts, **named_parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source(*parts, **named_parts), encoding="utf-8")
    return path


def built_by(folder, shell, *parts, **named_parts):
    """A folder with a Python bot whose build is a shell script."""
    script(folder / "bot.py", *parts, **named_parts)
    (folder / "build.sh").write_text(shell)
    (folder / "bot.toml").write_text('build = "sh -e build.sh"\n')
    return folder
