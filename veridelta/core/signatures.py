"""Ed25519 public keys and their signatures. Nothing in the kit holds a private key."""

import base64

_DER_PREFIX = bytes.fromhex("302a300506032b6570032100")
_KEY_BYTES = 32
_PRIME = 2**255 - 19
_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER = (0, 1, _PRIME - 1, _OF_ORDER_8, _PRIME - _OF_ORDER_8)


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).replace(b"=", b"").decode()


def from_base64url(text: str) -> bytes | None:
    """`None` unless `text` is the one spelling of its bytes."""
    try:
        data = base64.urlsafe_b64decode(text + "==")
    except ValueError:
        return None
    return data if to_base64url(data) == text else None


def is_public_key(der: bytes) -> bool:
    """Whether this is the one DER form of a key. Parsers accept others, which would give it a second fingerprint."""
    return der[:-_KEY_BYTES] == _DER_PREFIX


def is_weak(der: bytes) -> bool:
    """Whether anyone could sign for the key, or its point is spelt in an unreduced way."""
    y = int.from_bytes(der[-_KEY_BYTES:], "little") % 2**255
    return y >= _PRIME or y in _SMALL_ORDER


def verifies(der: bytes, signature: bytes, message: bytes) -> bool:
    from cryptography.exceptions import InvalidSignature  # Slow to import, and most commands verify nothing.
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(der[-_KEY_BYTES:]).verify(signature, message)
    except InvalidSignature:
        return False
    return True
