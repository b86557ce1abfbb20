"""Certificate chains from the openssl command, and runs of host/tls/handshakes.c."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from mupq import processes
from mupq.errors import Failure
from mupq.host_library import STAGE, OpenSsl
from mupq.tree import Tree, first_error

TOO_LONG = "cross-rsdp-5-fast"
WHY_TOO_LONG = (
    f"{TOO_LONG} is not offered for TLS: its signature has 74,590 bytes, and a handshake's holds "
    "at most 65,535"
)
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


def netem_is_permitted() -> bool:
    return bool(shutil.which(SHAPED[0])) and processes.capture([*SHAPED, "1", "true"])[0]


@dataclass(frozen=True)
class Handshakes:
    per_second: float
    bytes_sent: tuple[int, int]  # in one, by the client and by the server


class Bench:
    def __init__(self, openssl: OpenSsl, tree: Tree, uses_netem: bool) -> None:
        self.openssl, self.tree, self.uses_netem = openssl, tree, uses_netem
        self.environment = openssl.environment(openssl.configure(tree.path / STAGE))

    def _output_of(self, command: list[str], folder: Path | None, seconds: float = 600) -> str:
        passed, output = processes.capture(command, folder, self.environment, seconds=seconds)
        if not passed:
            raise Failure(f"{folder.name if folder else command[0]}: {first_error(output)}")
        return output

    def openssl_says(self, *words: str, folder: Path | None = None) -> str:
        return self._output_of([self.openssl.program, *words], folder)

    def issue_chain(self, name: str) -> Path:
        """A folder with root.pem, and chain.pem and server.key for localhost."""
        folder = self.tree.path / "tmp" / name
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
            *(str(self.tree.path / "bin-host/handshakes"), "root.pem", "chain.pem", "server.key"),
            *(str(seconds), str(0 if self.uses_netem else delay)),
        ]
        count, nanoseconds, client, server = map(
            int, self._output_of(command, chain, seconds + 600).split()
        )
        return Handshakes(count / nanoseconds * 1e9, (client, server))
