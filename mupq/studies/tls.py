"""Certificate chains from the openssl command, and runs of host/tls/handshakes.c."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from mupq.base import processes
from mupq.base.errors import Failure
from mupq.building.library_plan import STAGE
from mupq.building.openssl import OpenSsl
from mupq.building.sizes import api_sizes
from mupq.model.implementation import Implementation

LONGEST_SIGNATURE = 65535
# A provider with many sets would otherwise keep some of them out of TLS.
OFFER_EVERY_SET = "\n[sigm4_module]\ntls_sets = all\n"
OPENSSL_OWN = {
    "ML-DSA-44": ["ML-DSA-44"],
    "ECDSA P-256": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
    "RSA-2048": ["rsa:2048"],
}
# A network of the command's own, with only loopback. That gets Ethernet's packet size.
SHAPED = [
    *("unshare", "--user", "--map-root-user", "--net", "sh", "-c"),
    "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up mtu 1500 && "
    'tc qdisc add dev lo root netem delay "$0"ms && exec "$@"',
]


def why_not_offered(each: Implementation) -> str | None:
    *_, signature_bytes = api_sizes(each)
    if signature_bytes <= LONGEST_SIGNATURE:
        return None
    return (
        f"{each.scheme} is not offered for TLS: its signature has {signature_bytes:,} bytes, and a "
        f"handshake's holds at most {LONGEST_SIGNATURE:,}"
    )


def netem_is_permitted() -> bool:
    return bool(shutil.which(SHAPED[0])) and processes.capture([*SHAPED, "1", "true"])[0]


@dataclass(frozen=True)
class Handshakes:
    per_second: float
    bytes_sent: tuple[int, int]  # in one, by the client and by the server


class Bench:
    def __init__(self, openssl: OpenSsl, built: Path, uses_netem: bool) -> None:
        """`built` is the folder in which the provider and the client were made."""
        self.openssl, self.built, self.uses_netem = openssl, built, uses_netem
        (built / "openssl.cnf").write_bytes(
            openssl.configuration(built / STAGE) + OFFER_EVERY_SET.encode()
        )
        self.environment = openssl.environment(built / "openssl.cnf")

    def _output_of(self, command: list[str], folder: Path | None, **how: float) -> str:
        failure = Failure(folder.name if folder else command[0])
        return processes.output_of(
            command, failure, folder=folder, environment=self.environment, **how
        )

    def openssl_says(self, *words: str, folder: Path | None = None) -> str:
        return self._output_of([self.openssl.program, *words], folder)

    def issue_chain(self, name: str) -> Path:
        """A folder with root.pem, and chain.pem and server.key for localhost."""
        folder = self.built / f"chain of {name}"
        folder.mkdir()
        for owner, issuer in ("root", ""), ("intermediate", "root"), ("server", "intermediate"):
            is_authority = owner != "server"
            self.openssl_says(
                *("req", "-x509", "-noenc", "-newkey", *OPENSSL_OWN.get(name, [name])),
                *("-subj", f"/CN={owner}", "-keyout", f"{owner}.key", "-out", f"{owner}.pem"),
                *("-addext", f"basicConstraints=critical,CA:{str(is_authority).upper()}"),
                *(() if is_authority else ("-addext", "subjectAltName=DNS:localhost")),
                *(("-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key") if issuer else ()),
                folder=folder,
            )
        sent = [(folder / f"{owner}.pem").read_bytes() for owner in ("server", "intermediate")]
        (folder / "chain.pem").write_bytes(b"".join(sent))
        return folder

    def run(self, chain: Path, seconds: float, delay: int) -> Handshakes:
        command = [
            *([*SHAPED, str(delay)] if self.uses_netem else []),
            *(str(self.built / "bin-host/handshakes"), "root.pem", "chain.pem", "server.key"),
            *(str(seconds), str(0 if self.uses_netem else delay)),
        ]
        count, nanoseconds, client, server = map(
            int, self._output_of(command, chain, seconds=seconds + 600).split()
        )
        return Handshakes(count / nanoseconds * 1e9, (client, server))

    def run_all(
        self, schemes: Sequence[str], seconds: float, delays: Sequence[int]
    ) -> dict[str, list[Handshakes]]:
        """OpenSSL's own signatures too."""
        runs = {}
        for name in tqdm([*OPENSSL_OWN, *schemes], unit="scheme", leave=False, disable=None):
            chain = self.issue_chain(name)
            runs[name] = [self.run(chain, seconds, delay) for delay in delays]
        return runs
