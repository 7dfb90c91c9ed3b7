"""Whose request it is, when it comes through the organiser's proxy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

# Some proxies add the client's port.
_WITH_A_PORT = re.compile(r"\[(.*)\](?::[0-9]+)?|([0-9.]+):[0-9]+")


def client_address(
    peer: str, forwarded_for: str, proxies: Sequence[IPv4Network | IPv6Network]
) -> str:
    """Return the nearest address on a request's way that is not a proxy's.

    Each proxy appends the address that it heard from, and whatever stands before that is only the
    sender's claim. Waitress can trust just one address, and no network.
    """
    hops, client = forwarded_for.split(","), _address(peer)
    while client and hops and any(client in network for network in proxies):
        if not (earlier := _address(hops.pop())):
            break
        client = earlier
    return str(client or peer)


def _address(text: str) -> IPv4Address | IPv6Address | None:
    if found := _WITH_A_PORT.fullmatch(text := text.strip()):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
