"""`lcs-teach figures`: export every stored figure and widget picture, for slides."""

import base64
import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lcs_teach.commands import chapters
from lcs_teach.commands.copies import Folder, Outcome

_IMAGE = re.compile(r'<img alt="([^"]*)"[^>]* src="data:image/png;base64,([^"]*)">')
_NAME_LENGTH = 60


@dataclass
class Stored:
    """A picture in a notebook, and the output that holds it."""

    name: str
    alt: str
    base64: str
    output: dict[str, Any]

    @property
    def png(self) -> bytes:
        return base64.b64decode(self.base64)


def run(folder: Path) -> int:
    originals = chapters.shipped()
    target = Folder(folder)
    descriptions = []
    for path in originals:
        for picture in pictures(path, chapters.read(path)):
            if target.put(picture.name, picture.png) in (Outcome.CHANGED, Outcome.BEHIND):
                print(f"Left {picture.name} alone, as you have changed it.")
            descriptions.append(f"{picture.name}\n{picture.alt}\n\n")
    target.put("alt-text.txt", "".join(descriptions).encode())
    target.save()
    print(f"{len(descriptions)} pictures are in {folder.resolve()}, described in alt-text.txt.")
    return 0


def pictures(path: Path, notebook: chapters.Notebook) -> Iterator[Stored]:
    """Yield a notebook's pictures, named by chapter, position, kind and first words."""
    found = ((o, *image) for o in chapters.displays(notebook) for image in _images(o))
    for number, (output, alt, encoded) in enumerate(found, start=1):
        is_widget = output.get("metadata", {}).get("lcs_teach", {}).get("widget")
        kind = "widget" if is_widget else "figure"
        parts = [path.stem.partition("-")[0], f"{number:02}", kind, _first_words(alt)]
        yield Stored("-".join(filter(None, parts)) + ".png", alt, encoded, output)


def _images(output: dict[str, Any]) -> list[tuple[str, str]]:
    """Return alt texts and images. A widget may show several, and only its HTML has them all."""
    data = output["data"]
    if inline := _IMAGE.findall(chapters.text(data.get("text/html", ""))):
        return [(html.unescape(alt), encoded) for alt, encoded in inline]
    if "image/png" in data:
        alt = output.get("metadata", {}).get("image/png", {}).get("alt", "")
        return [(alt, chapters.text(data["image/png"]))]
    return []


def _first_words(alt: str) -> str:
    plain = unicodedata.normalize("NFKD", alt).encode("ascii", "ignore").decode().lower()
    sentence = re.split(r"[.:;] ", plain.replace("'", ""))[0]
    words = "-".join(re.findall(r"[a-z0-9]+", sentence))
    return words if len(words) <= _NAME_LENGTH else words[:_NAME_LENGTH].rpartition("-")[0]
