"""The bill of materials of some exports, in CycloneDX. It has no time in it, and its serial number
comes from its contents, so the same exports give the same bytes."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cyclonedx.model import HashAlgorithm, HashType
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.crypto import (
    AlgorithmProperties,
    CryptoAssetType,
    CryptoFunction,
    CryptoPrimitive,
    CryptoProperties,
)
from cyclonedx.model.license import LicenseExpression
from cyclonedx.output.json import JsonV1Dot6

from mupq.base.installation import VERSION
from mupq.base.outputs import Kind, same_words, whole_text
from mupq.building import levels
from mupq.building.exports import LICENCE_TAG, ExportOptions
from mupq.model.implementation import Implementation

LICENCE = re.compile(rf"{LICENCE_TAG} *([\w.+() -]*[\w+)])".encode())
NAMESPACE = uuid.uuid5(uuid.NAMESPACE_OID, "sigm4")
NO_SERIAL = uuid.UUID(int=0)


def _serial_of(text: str) -> uuid.UUID:
    return uuid.uuid5(NAMESPACE, "".join(text.split()))


def _is_ours(path: Path) -> bool:
    document = json.loads(text := whole_text(path))
    claimed = str(document.get("serialNumber") if isinstance(document, dict) else "")
    return same_words(claimed, _serial_of(text.replace(claimed, NO_SERIAL.urn)).urn)


KIND = Kind("bill of materials", _is_ours)


def _algorithm(name: str, properties: AlgorithmProperties) -> Component:
    return Component(
        type=ComponentType.CRYPTOGRAPHIC_ASSET,
        name=name,
        bom_ref=f"algorithm:{name}",
        crypto_properties=CryptoProperties(
            asset_type=CryptoAssetType.ALGORITHM, algorithm_properties=properties
        ),
    )


def _algorithms(scheme: str, options: ExportOptions) -> Iterator[Component]:
    signing = [] if options.verify_only else [CryptoFunction.KEYGEN, CryptoFunction.SIGN]
    signature = AlgorithmProperties(
        primitive=CryptoPrimitive.SIGNATURE,
        parameter_set_identifier=scheme,
        crypto_functions=[*signing, CryptoFunction.VERIFY],
        nist_quantum_security_level=levels.known().get(scheme),
    )
    yield _algorithm(scheme, signature)
    hashes = {"Keccak (FIPS 202)": CryptoPrimitive.XOF}
    hashes |= {f"SHA-{bits}": CryptoPrimitive.HASH for bits in options.shas(scheme)}
    for name, primitive in hashes.items():
        functions = [CryptoFunction.DIGEST]
        yield _algorithm(name, AlgorithmProperties(primitive=primitive, crypto_functions=functions))


def _file(name: str, data: bytes) -> Component:
    return Component(
        type=ComponentType.FILE,
        name=name,
        bom_ref=name,
        licenses=[LicenseExpression(x.decode()) for x in LICENCE.findall(data)[:1]],
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=hashlib.sha256(data).hexdigest())],
    )


def _library(name: str, files: Iterable[Component] = ()) -> Component:
    return Component(
        type=ComponentType.LIBRARY,
        name=name,
        bom_ref=name,
        version=VERSION,
        licenses=[LicenseExpression("MIT")],
        components=files,
    )


def document(
    exports: Mapping[Implementation, Mapping[str, bytes]], options: ExportOptions
) -> bytes:
    """The files have their paths from the destination of the export."""
    bom = Bom(serial_number=NO_SERIAL)
    bom.metadata.timestamp = None  # type: ignore[assignment]
    bom.metadata.component = whole = _library("sigm4")
    for each, contents in exports.items():
        files = (_file(f"{each.path}/{name}", data) for name, data in contents.items())
        library, algorithms = _library(each.path, files), list(_algorithms(each.scheme, options))
        bom.components.update([library, *algorithms])
        bom.register_dependency(whole, [library])
        bom.register_dependency(library, algorithms)
    text = JsonV1Dot6(bom).output_as_string(indent=2) + "\n"
    return text.replace(NO_SERIAL.urn, _serial_of(text).urn).encode()
