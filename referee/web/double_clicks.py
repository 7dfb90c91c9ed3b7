"""A form that is sent twice is carried out once, and both requests get the one answer."""

from __future__ import annotations

import copy
import hashlib
import math
import threading
from dataclasses import dataclass, field
from time import monotonic

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from referee.web.policy import Handler

_SECONDS = 10
_SECONDS_WITH_A_FILE = 600
"""The second click sends the whole file again, perhaps over a slow line."""


@dataclass
class _Sending:
    lock: threading.Lock = field(default_factory=threading.Lock)
    answer: HttpResponseRedirect | None = None
    forgotten_at: float = math.inf


class DoubleClicks:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: dict[bytes, _Sending] = {}

    def answer(self, request: HttpRequest, respond: Handler) -> HttpResponseBase:
        """Return the response to a form. One that changed something is a redirect, and is kept."""
        key, now = _fingerprint(request), monotonic()
        with self._lock:
            self._recent = {k: each for k, each in self._recent.items() if each.forgotten_at > now}
            sending = self._recent.setdefault(key, _Sending())
        with sending.lock:
            if sending.answer:
                again = HttpResponseRedirect(sending.answer.url)
                # The browser has dropped the first answer, with the cookies that sign it in.
                again.cookies = copy.deepcopy(sending.answer.cookies)
                return again
            seconds = 0
            try:
                response = respond(request)
                if isinstance(response, HttpResponseRedirect):
                    sending.answer = HttpResponseRedirect(response.url)
                    sending.answer.cookies = response.cookies
                    seconds = _SECONDS_WITH_A_FILE if request.FILES else _SECONDS
                return response
            finally:
                sending.forgotten_at = monotonic() + seconds


def once_only(respond: Handler) -> Handler:
    """Return the middleware. It comes before the CSRF check, whose secret a sign-in changes."""

    clicks = DoubleClicks()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith("/api/") or "csrfmiddlewaretoken" not in request.POST:
            return respond(request)
        return clicks.answer(request, respond)

    return middleware


def _fingerprint(request: HttpRequest) -> bytes:
    """Return a digest of all that was sent. The CSRF field differs each time a page is drawn."""
    sender = request.META.get("REMOTE_ADDR"), request.headers.get("Origin")
    digest = hashlib.sha256(ascii((sender, request.path, list(request.POST.lists()))).encode())
    for file in request.FILES.values():
        assert not isinstance(file, list)
        digest.update(ascii(file.name).encode())
        for chunk in file.chunks():
            digest.update(chunk)
        file.seek(0)
    return digest.digest()
