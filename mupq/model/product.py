"""What a build gives."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Product:
    """A program or an archive. Its file lasts as long as the catalog that it came from."""

    path: Path
    flags: tuple[str, ...]  # that can change the scheme's code, without those that were overridden
    code: str  # a digest of its machine code, whatever its number of rounds or its folder's name
