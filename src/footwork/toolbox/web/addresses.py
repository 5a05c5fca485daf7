"""Which addresses a model may make this machine call."""

import ipaddress

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_IPV6 = ipaddress.ip_network("2000::/3")
_NOT_PUBLIC = [ipaddress.ip_network(one) for one in ("192.0.0.0/24", "168.63.129.16/32")]
"""Those that Python takes for public: protocol assignments, and Azure's own services."""


def is_public(text: str) -> bool:
    """An IPv6 address that carries an IPv4 one is judged by that."""
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        inner = address.ipv4_mapped or address.sixtofour
        if address in _NAT64:
            inner = ipaddress.IPv4Address(address.packed[-4:])
        return is_public(str(inner)) if inner else address in _GLOBAL_IPV6 and address.is_global
    return address.is_global and not address.is_multicast and not any(address in one for one in _NOT_PUBLIC)
