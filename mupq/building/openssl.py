"""The OpenSSL that the provider is built for, and the configuration that loads it there."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.outputs import text_kind
from mupq.building.library_plan import PROVIDER

CONFIGURATION = """\
{include}
[default]
config_diagnostics = 1
openssl_conf = sigm4_start

[sigm4_start]
providers = sigm4_providers

[sigm4_providers]
default = sigm4_default
sigm4 = sigm4_module

[sigm4_default]
activate = 1

[sigm4_module]
module = {module}
activate = 1
"""
QUOTED = r'"([^"\\\n]|\\.)*"'
CONFIGURATION_FILE = text_kind(
    "configuration for the provider",
    re.escape(CONFIGURATION)
    .replace(r"\{include\}", rf"(\.include {QUOTED}\n)?")
    .replace(r"\{module\}", QUOTED),
)


def _quoted(path: Path) -> str:
    if "\n" in str(path):
        raise UsageError(f"OpenSSL's configuration cannot hold the path {str(path)!r}")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", str(path)) + '"'


@dataclass(frozen=True)
class OpenSsl:
    prefix: Path | None  # else the system's

    @classmethod
    def find(cls, oldest: tuple[int, int], why: str) -> "OpenSsl":
        named = os.environ.get("OPENSSL_PREFIX")
        found = cls(Path(os.path.realpath(named)) if named else None)
        if found.prefix and not Path(found.program).is_file():
            raise UsageError(f"OPENSSL_PREFIX is {named}, which has no bin/openssl")
        _, output = processes.capture([found.program, "version"], environment=found.environment())
        version = re.match(r"OpenSSL (\d+)\.(\d+)", output)
        if not version or (int(version[1]), int(version[2])) < oldest:
            raise UsageError(
                f"{why} OpenSSL {oldest[0]}.{oldest[1]} or later, and this is "
                f"{' '.join(output.split()[:2])}: name another in OPENSSL_PREFIX, such as "
                "conda-forge's openssl=3.5"
            )
        return found

    @property
    def program(self) -> str:
        return str(self.prefix / "bin/openssl") if self.prefix else "openssl"

    def environment(self, configuration: Path | None = None) -> dict[str, str]:
        variables = {**os.environ, "OPENSSL_CONF": str(configuration or os.devnull)}
        if self.prefix:
            variables["LD_LIBRARY_PATH"] = f"{self.prefix}/lib:{self.prefix}/lib64"
        return variables

    def usual_configuration(self) -> Path:
        command = [self.program, "info", "-configdir"]
        return Path(processes.capture(command, None, self.environment())[1].strip(), "openssl.cnf")

    def configuration(self, installation: Path) -> bytes:
        """OpenSSL's own, with the provider added."""
        usual = self.usual_configuration()
        include = f".include {_quoted(usual)}\n" if usual.is_file() else ""
        module = _quoted(Path(os.path.realpath(installation), PROVIDER))
        return os.fsencode(CONFIGURATION.format(include=include, module=module))
