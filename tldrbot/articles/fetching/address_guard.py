"""Strangers choose the links, so the bot connects only to the public web."""

from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from tldrbot.articles.urls import DEFAULT_PORTS
from tldrbot.errors import Skip

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Some versions of Python call these global.
_SPECIAL = [
    ip_network("168.63.129.16/32"),  # Azure's channel from a machine to its host
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("224.0.0.0/4"),  # multicast
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4, which wraps any IPv4 address
    ip_network("3fff::/20"),  # documentation
]


def check_address(host: str, ip: str, port: int, *, allow_networks: Sequence[Network]) -> None:
    """Raise `Skip` unless the bot may connect to `ip`, which `host` resolved to."""
    address = ip_address(ip)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if any(address in network for network in allow_networks):
        return
    is_public = (
        address.is_global
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _SPECIAL)
    )
    if not is_public:
        subject = f"{ip} is" if host == ip else f"{host} is at {ip}, which is"
        fix = "to read it, list its network in fetch.allow_networks"
        raise Skip("private-address", f"{subject} not a public address; {fix}")
    if port not in DEFAULT_PORTS.values():
        fix = "unless fetch.allow_networks lists the host's network"
        raise Skip("bad-link", f"port {port} is refused: only 80 and 443 are read, {fix}")
