"""build and install the OpenSSL provider, with a configuration that loads it"""

import shlex
from argparse import Namespace

from mupq import host_library
from mupq.commands.library import configure

__all__ = ["configure", "run"]


def run(arguments: Namespace) -> bool:
    openssl = host_library.OpenSsl.find((3, 2), "a provider of TLS signatures needs")
    with host_library.built(arguments.schemes, ["provider"], arguments.jobs, openssl) as tree:
        host_library.install(tree, arguments.prefix)
    print(f"export OPENSSL_CONF={shlex.quote(str(openssl.configure(arguments.prefix).resolve()))}")
    return True
