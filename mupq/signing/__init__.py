"""Keys and signatures on the host, in the manner of the cryptography package.

key = PrivateKey.generate("cross-rsdp-1-fast")
signature = key.sign(b"message")
key.public_key().verify(signature, b"message")  # or raises InvalidSignature
"""

from cryptography.exceptions import InvalidSignature

from mupq.signing.keys import PrivateKey, PublicKey

__all__ = ["InvalidSignature", "PrivateKey", "PublicKey"]
