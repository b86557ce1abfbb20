"""Which release this is, and where its sources lie: in a checkout, or inside the wheel."""

from pathlib import Path

VERSION = "0.2.0"
PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parent
# crypto_kem is there only if a user has added it.
SOURCE_FOLDERS = ["boot", "common", "crypto_kem", "crypto_sign", "host", "ldscripts", "mk"]
