"""The kinds of scheme. Each is one record, and nothing else names its folder or its operations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    label: str  # on the serial port and in result files
    heading: str  # in pqm4's tables
    function: str


@dataclass(frozen=True)
class Primitive:
    folder: str  # of its schemes, of its results, and of its mains under firmware/
    heading: str
    operations: tuple[Operation, ...]
    sizes: tuple[tuple[str, str], ...]  # a heading, and the macro of api.h
    answer_fields: tuple[str, ...]  # of a known answer, in the order that the firmware sends them
    record_fields: tuple[str, ...]  # of one in NIST's response files
    recovered_field: str  # which the last operation must give back
    vector_fields: tuple[str, ...]  # of one of pqm4's test vectors
    vectors: int
    host_mains: tuple[str, ...] = ("test", "testvectors", "kat")
    board_mains: tuple[str, ...] = ("test", "testvectors", "kat", "speed", "stack", "hashing")

    @property
    def labels(self) -> list[str]:
        return [operation.label for operation in self.operations]

    @property
    def headings(self) -> list[str]:
        return [operation.heading for operation in self.operations]


SIGNATURE = Primitive(
    folder="crypto_sign",
    heading="Signature Schemes",
    operations=(
        Operation("keypair", "Key Generation", "crypto_sign_keypair"),
        Operation("sign", "Sign", "crypto_sign"),
        Operation("verify", "Verify", "crypto_sign_open"),
    ),
    sizes=(
        ("Public key", "CRYPTO_PUBLICKEYBYTES"),
        ("Secret key", "CRYPTO_SECRETKEYBYTES"),
        ("Signature", "CRYPTO_BYTES"),
    ),
    answer_fields=("pk", "sk", "sm"),
    record_fields=("count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm"),
    recovered_field="msg",
    vector_fields=("pk", "sk", "sm"),
    vectors=12,
)

KEM = Primitive(
    folder="crypto_kem",
    heading="Key Encapsulation Schemes",
    operations=(
        Operation("keypair", "Key Generation", "crypto_kem_keypair"),
        Operation("encaps", "Encapsulation", "crypto_kem_enc"),
        Operation("decaps", "Decapsulation", "crypto_kem_dec"),
    ),
    sizes=(
        ("Public key", "CRYPTO_PUBLICKEYBYTES"),
        ("Secret key", "CRYPTO_SECRETKEYBYTES"),
        ("Ciphertext", "CRYPTO_CIPHERTEXTBYTES"),
    ),
    answer_fields=("pk", "sk", "ct", "ss"),
    record_fields=("count", "seed", "pk", "sk", "ct", "ss"),
    recovered_field="ss",
    vector_fields=("pk", "sk", "ct", "ss", "the decapsulated ss"),
    vectors=2,
)

PRIMITIVES = {each.folder: each for each in (KEM, SIGNATURE)}  # in the order of pqm4's tables
