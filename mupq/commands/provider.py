"""build and install the OpenSSL provider, with a configuration that loads it"""

import shlex
from argparse import Namespace

from mupq.base.outputs import Outputs
from mupq.building import host_library
from mupq.building.openssl import CONFIGURATION_FILE, OpenSsl
from mupq.commands import options
from mupq.commands.library import configure

__all__ = ["configure", "run"]


def run(arguments: Namespace) -> None:
    openssl = OpenSsl.find((3, 2), "a provider of TLS signatures needs")
    prefix, outputs = arguments.prefix, Outputs(arguments.force, [openssl.usual_configuration()])
    installation = host_library.Installation(prefix, host_library.PROVIDER_FILES, outputs)
    configuration = outputs.claim(prefix / "openssl.cnf", CONFIGURATION_FILE, makes_folders=True)
    text = openssl.configuration(prefix)
    chosen = host_library.provided_sets(options.everything(arguments), arguments.schemes)
    installation.fill(host_library.build(chosen, ["provider"], arguments.jobs, openssl.prefix))
    configuration.write(text)
    print(f"export OPENSSL_CONF={shlex.quote(str(configuration.target))}")
