"""Writing files safely."""

import os
import uuid
from pathlib import Path


def write_whole(target: Path, content: bytes) -> None:
    """Write all of a file or none of it, even if the disk fills or the process is stopped."""
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
