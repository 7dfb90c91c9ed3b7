import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from referee.contest.ladder.client import Client
from referee.errors import InputError


def test_a_token_never_follows_a_redirect(tmp_path):
    asked = []

    class Moved(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Moved) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        client = Client(f"http://127.0.0.1:{server.server_port}", "secret", print)
        with pytest.raises(InputError, match="It points to /elsewhere"):
            client.submit(tmp_path, print)
        server.shutdown()
    assert asked == ["/api/v1/entry"]
