"""Keys and signatures on the host, in the manner of the cryptography package.

key = PrivateKey.generate("cross-rsdp-1-fast")
signature = key.sign(b"message")
key.public_key().verify(signature, b"message")  # or raises InvalidSignature
"""

from cryptography.exceptions import AlreadyFinalized, InvalidSignature

from mupq.signing.keys import PrivateKey, PublicKey
from mupq.signing.pieces import Signer, Verifier

__all__ = ["AlreadyFinalized", "InvalidSignature", "PrivateKey", "PublicKey", "Signer", "Verifier"]
