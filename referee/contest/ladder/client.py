"""Uploading a bot to a ladder's site, and following its check. It needs no extra."""

from __future__ import annotations

import http.client
import io
import json
import stat
import textwrap
import urllib.error
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Callable
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

from referee.contest.entries.inspection import Allowance, Refusal, require_plain
from referee.contest.intake.submission import submission_at
from referee.errors import InputError, RefereeError
from referee.tomlfile import locate

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ANSWER_SECONDS = 120
_OUTAGE_SECONDS = 120
"""How long the client waits for a server that restarts."""


class Verdict(NamedTuple):
    accepted: bool
    text: str
    page: str


class _Unreachable(RefereeError):
    pass


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A handler that follows no redirect, so that the token goes only to the named address."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, token: str, warn: Callable[[str], None]) -> None:
        try:
            parts = urllib.parse.urlsplit(url)
            host, _ = parts.hostname, parts.port
        except ValueError:
            host = None
        if not host:
            raise InputError(f'--to: "{url}" is not an address. Copy it from your entry\'s page.')
        if not (token.isascii() and token.isprintable()):
            raise InputError("that is no token. Copy it again from your account's page.")
        if parts.scheme == "http" and host not in _LOOPBACK:
            warn("this address is not https, so others on the network could read your token.")
        self._site = f"{parts.scheme}://{parts.netloc}"
        self._token = token
        direct = [urllib.request.ProxyHandler({})] if host in _LOOPBACK else []
        self._opener = urllib.request.build_opener(_NoRedirects, *direct)

    def submit(self, bot: Path, notify: Callable[[str], None]) -> Verdict:
        path = locate(str(bot), Path.cwd()).resolve()
        entry = self._ask("/api/v1/entry")
        if entry["obstacle"]:
            raise RefereeError(entry["obstacle"])
        name, data = _packed(path, entry["upload_mb"])
        upload = self._ask(
            f"/api/v1/uploads?name={urllib.parse.quote(name, errors='replace')}", data
        )
        notify(f'Uploaded to "{entry["name"]}". The check goes on even if you stop this command.')
        shown, place = "", None
        while True:
            if upload["place"] and upload["place"] != place:
                notify(f"Number {(place := upload['place'])} in the queue.")
            if new := upload["output"].removeprefix(shown):
                notify(textwrap.indent(new.rstrip("\n"), "  "))
            shown = upload["output"]
            if upload["state"] not in ("waiting", "checking"):
                accepted = upload["state"] == "accepted"
                return Verdict(accepted, upload["verdict"], self._site + upload["page"])
            sleep(1)
            upload = self._ask_patiently(f"/api/v1/uploads/{upload['id']}")

    def _ask_patiently(self, route: str) -> Any:
        deadline = monotonic() + _OUTAGE_SECONDS
        while True:
            try:
                return self._ask(route)
            except _Unreachable:
                if monotonic() > deadline:
                    raise
                sleep(2)

    def _ask(self, route: str, data: bytes | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"}
        headers |= {"Content-Type": "application/octet-stream"} if data is not None else {}
        request = urllib.request.Request(self._site + route, data, headers)
        try:
            with self._opener.open(request, timeout=_ANSWER_SECONDS) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            raise self._refusal(error) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise _Unreachable(f"cannot reach {self._site}: {cause}") from None
        except ValueError:
            raise InputError(f"{self._site} does not answer as a ladder does") from None

    def _refusal(self, error: urllib.error.HTTPError) -> RefereeError:
        try:
            return (InputError if error.code == 401 else RefereeError)(json.load(error)["error"])
        except (ValueError, KeyError, TypeError, OSError):
            answer = f"{self._site} answered {error.code} {error.reason}"
        if error.code >= 500:
            return _Unreachable(answer)
        moved = error.headers.get("Location")
        return InputError(f"{answer}. " + (f"It points to {moved}" if moved else "Is it a ladder?"))


def _packed(path: Path, most_mb: int) -> tuple[str, bytes]:
    """Return an upload's name and bytes. A folder is zipped without caches and environments."""
    most = most_mb * 2**20
    too_large = InputError(f"{path} is larger than this ladder's limit of {most_mb} MB")
    if path.is_file():
        if path.stat().st_size > most:
            raise too_large
        return path.name, path.read_bytes()
    buffer, allowance = io.BytesIO(), Allowance()
    try:
        with submission_at(path).members() as members, zipfile.ZipFile(buffer, "w") as archive:
            for member in members:
                if member.problem:
                    raise Refusal(member.problem)
                require_plain(member.parts, member.mode)
                allowance.add_path(member.parts)
                entry = zipfile.ZipInfo("/".join(member.parts) + "/" * stat.S_ISDIR(member.mode))
                entry.external_attr, entry.compress_type = member.mode << 16, zipfile.ZIP_DEFLATED
                with member.open() as source, archive.open(entry, "w") as target:
                    while chunk := source.read(2**20):
                        allowance.add_bytes(target.write(chunk))
                        if buffer.tell() > most:
                            raise too_large
    except (Refusal, OSError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from None
    if buffer.tell() > most:
        raise too_large
    return f"{path.name}.zip", buffer.getvalue()
