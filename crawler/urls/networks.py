"""Which IP addresses are public. The ranges are listed here because Python's `is_global` differs between releases."""

import os
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from ...common.errors import BadInput

SETTING = "LIKELIER_ALLOW_NETWORKS"
"""The environment variable that lists private networks to which a host's name may resolve."""

VPN_STAND_INS = ip_network("198.18.0.0/15")
"""Some VPNs answer every name with an address from here, and pass connections to it on to the real host."""

# IANA's special-purpose registries, with multicast, retired blocks, and the address of Azure's host services.
_NOT_PUBLIC = """
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
    ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 3ffe::/16 3fff::/20
"""
_PRIVATE_NETWORKS = [ip_network(block) for block in _NOT_PUBLIC.split()]
_NAT64 = ip_network("64:ff9b::/96")


def _destination(text: str) -> IPv4Address | IPv6Address:
    """The address, or the IPv4 address that it carries. Raises ValueError if it is no IP address."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[12:])
    return address.ipv4_mapped or address.sixtofour or address


def is_private_ip(text: str) -> bool:
    """Whether it is anything but a public unicast address."""
    address = _destination(text)
    return any(address in network for network in _PRIVATE_NETWORKS)


def is_vpn_stand_in(text: str) -> bool:
    return _destination(text) in VPN_STAND_INS


def is_allowed(text: str) -> bool:
    """Whether the address is in a network that the owner has listed in `SETTING`."""
    address = _destination(text)
    return any(address in network for network in allowed_networks())


def allowed_networks() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(block, strict=False) for block in os.environ.get(SETTING, "").replace(",", " ").split()]
    except ValueError:
        raise BadInput(f"{SETTING} must list networks such as {VPN_STAND_INS}, joined by commas") from None
