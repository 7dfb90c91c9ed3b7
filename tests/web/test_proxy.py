"""Whose address a request counts against."""

import contextlib
import socket
import urllib.parse
from http.client import HTTPConnection

import psutil
import pytest

from referee.tournament.file.keys import LadderKeys
from referee.web.proxy import client_address
from tests.cups import Cup, needs, needs_sandbox, referee
from tests.serving import Server, hidden_fields

URL = "https://ladder.example.org"
LOCKED_OUT = [200] * 10 + [429]


@pytest.mark.parametrize(
    ("keys", "peer", "header", "client"),
    [
        ({}, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ({"url": URL}, "127.0.0.1", "192.0.2.1", "192.0.2.1"),
        ({"url": URL}, "::1", "2001:DB8::1", "2001:db8::1"),
        ({"url": "http://ladder.example.org"}, "::ffff:127.0.0.1", "192.0.2.1:80", "192.0.2.1"),
        ({"url": URL}, "192.0.2.9", "192.0.2.1", "192.0.2.9"),
        ({"url": URL, "proxy": []}, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ({"url": URL, "proxy": "172.18.0.0/16"}, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ({"proxy": "172.18.0.0/16"}, "172.18.0.2", "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (
            {"proxy": ["fd00::/8", "10.0.0.1"]},
            "fd00::2",
            "[2001:db8::1]:80, 10.0.0.1",
            "2001:db8::1",
        ),
        ({"url": URL}, "127.0.0.1", "192.0.2.66, unknown", "127.0.0.1"),
        ({"url": URL}, "127.0.0.1", "", "127.0.0.1"),
    ],
)
def test_only_the_named_proxy_says_who_the_client_is(keys, peer, header, client):
    assert client_address(peer, header, LadderKeys(**keys).proxies) == client


@pytest.mark.slow
def test_a_proxy_that_is_no_address_is_named(tmp_path):
    cup = Cup(tmp_path, None, game="yukon", ladder={"proxy": "caddy"})
    assert '"caddy" is no address or network' in referee("serve", cup.file, status=2).stderr


def guess(server, source, claimed):
    """Send a wrong password from this address of the machine, and return the status."""
    sockets = psutil.Process(server.process.pid).net_connections()
    (address,) = {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}
    with contextlib.closing(HTTPConnection(*address, source_address=(source, 0))) as line:
        line.request("GET", "/sign-in/")
        page = line.getresponse()
        fields = hidden_fields(page.read().decode(), "/sign-in/", "/sign-in/")
        headers = {
            "Cookie": page.getheader("Set-Cookie").partition(";")[0],
            "Content-Type": "application/x-www-form-urlencoded",
            "Origin": server.url,
            "X-Forwarded-For": claimed,
        }
        body = urllib.parse.urlencode(fields | {"username": "ann", "password": "wrong"})
        line.request("POST", "/sign-in/", body, headers)
        return line.getresponse().status


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


@pytest.mark.slow
@needs_sandbox
def test_wrong_passwords_through_the_proxy_lock_out_only_their_sender(tmp_path):
    cup = Cup(tmp_path, None, game="yukon", players=4, seed=None, ladder={"proxy": "127.0.0.2/31"})
    with Server(cup.file, "--workers", 1) as server:
        assert [guess(server, "127.0.0.2", "192.0.2.1") for _ in range(11)] == LOCKED_OUT
        assert guess(server, "127.0.0.3", "192.0.2.1") == 429
        assert guess(server, "127.0.0.2", "192.0.2.2") == 200
        assert [guess(server, "127.0.0.1", f"192.0.2.{n}") for n in range(11)] == LOCKED_OUT


@pytest.mark.slow
@needs_sandbox
@needs(has_ipv6(), "IPv6")
def test_with_only_a_url_a_proxy_on_this_machine_is_believed_over_ipv6_too(tmp_path):
    cup = Cup(tmp_path, None, game="yukon", players=4, seed=None, ladder={"url": URL})
    with Server(cup.file, "--workers", 1, "--host", "::1") as server:
        assert [guess(server, "::1", "2001:db8::1") for _ in range(11)] == LOCKED_OUT
        assert guess(server, "::1", "2001:db8::2") == 200
