"""`referee serve` as a real process, and people who use it without a browser."""

import base64
import contextlib
import html
import http.cookiejar
import json
import re
import subprocess
import urllib.parse
import urllib.request
import zlib

from tests.cups import PATIENCE, REFEREE

PASSWORD = "correct horse battery"


class Server(contextlib.AbstractContextManager):
    def __init__(self, file, *flags, apart=False):
        """Linux shares the processor out by session, so a benchmark's readers must stay `apart`."""
        self._apart = apart
        self._command = [*REFEREE, "serve", *map(str, [file, *flags])]
        self._log = file.with_name("serve.log")
        self.url = ""
        self.start()

    def start(self):
        port = self.url.rpartition(":")[2] or "0"
        with self._log.open("a") as log:
            command = [*self._command, "--port", port]
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=self._apart,
            )
        with self.process.stdout as printed:
            addresses = re.findall(r"http\S+", printed.readline() + printed.readline())
        assert len(addresses) == 2, self.said()
        self.url, self.organiser_link = addresses[0].rstrip("/"), addresses[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def said(self):
        return self._log.read_text()

    def __exit__(self, *failure):
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 130, self.said()
        finally:
            self.kill()
        assert "\nTraceback" not in self.said(), self.said()


class Person:
    def __init__(self, server):
        self._server = server
        self.cookies = http.cookiejar.CookieJar()
        keeping = urllib.request.HTTPCookieProcessor(self.cookies)
        self._opener = urllib.request.build_opener(keeping, urllib.request.ProxyHandler({}))

    def get(self, address, data=None, **headers):
        return self.download(address, data, **headers).decode()

    def download(self, address, data=None, **headers):
        url = urllib.parse.urljoin(self._server.url, address)
        request = urllib.request.Request(url, data, headers)
        with self._opener.open(request, timeout=PATIENCE) as answer:
            self.at = answer.url
            return answer.read()

    def submit(self, page, action=None, **fields):
        text, path = self.get(page), urllib.parse.urlsplit(self.at).path
        fields = hidden_fields(text, action or path, path) | fields
        return self.get(action or self.at, urllib.parse.urlencode(fields).encode())

    def become_organiser(self):
        """Returns the invitation."""
        link = self._server.organiser_link
        page = self.submit(link, new_password1=PASSWORD, new_password2=PASSWORD)
        return re.search(r'id="invitation">([\w-]+)', page)[1]

    def join(self, code, username, entry=""):
        self.submit(
            "/join/", code=code, name=username, username=username, entry=entry, password=PASSWORD
        )
        self.home = self.at
        self.token = re.search(r'id="token">(\w+)', self.submit("/account/", "/account/tokens/"))[1]
        return self

    def api(self, route, data=None):
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/octet-stream",
        }
        return json.loads(self.get(f"/api/v1/{route}", data, **headers))

    def upload(self, code, name="bot.py"):
        return self.api(f"uploads?name={name}", code)["id"]

    def state_of(self, upload):
        return self.api(f"uploads/{upload}")["state"]


def hidden_fields(page, action, address=None):
    """Return the hidden fields of the form that is sent to `action`, on the page at `address`."""
    for attributes, contents in re.findall(r"<form([^>]*)>(.*?)</form>", page, re.DOTALL):
        named = re.search(r'action="([^"]*)"', attributes)
        if (named[1] if named else address) == action:
            found = re.findall(
                r'<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?', contents
            )
            return {name: html.unescape(value) for name, value in found}
    return {}


def with_replays_unpacked(page):
    packed = re.findall(r'"frames": "([^"]+)"', page)
    frames = b"".join(zlib.decompress(base64.b64decode(each)) for each in packed)
    return page + html.escape(frames.decode())
