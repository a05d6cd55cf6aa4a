"""Links to headings in notebooks are written for JupyterLab, and translated for the site.

JupyterLab names a heading by its text with hyphens for spaces, capitals and all:
`reference.ipynb#Glossary`. The site names it in lower case, without punctuation.
"""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from lcs_teach.commands import chapters

_CODE = r"^(?P<fence>`{3,}).*?^(?P=fence)|`[^`\n]+`"
_LINK = r"\]\((?P<file>[^\s:#()]+\.ipynb)?#(?P<anchor>(?:[^\s()]|\([^\s()]*\))+)\)"


def with_site_anchors(markdown: str, page: Path) -> str:
    """Translate the links in some text from `page`. Refuse one that JupyterLab would not follow."""

    def translate(link: re.Match[str]) -> str:
        target = page.parent / unquote(link["file"]) if link["file"] else page
        if not link["anchor"] or target.suffix != ".ipynb" or not target.is_file():
            return link[0]  # Not ours to translate. Sphinx reports it if it is broken.
        anchors = _anchors(target.read_bytes())
        if (anchor := unquote(link["anchor"])) not in anchors:
            raise ValueError(
                f"{page.name} links to #{anchor} in {target.name}, "
                f"whose headings are: {', '.join(anchors)}"
            )
        return f"]({link['file'] or ''}#{anchors[anchor]})"

    return re.sub(f"{_CODE}|{_LINK}", translate, markdown, flags=re.DOTALL | re.MULTILINE)


@cache
def _anchors(notebook: bytes) -> dict[str, str]:
    """Map JupyterLab's name for each heading in a notebook to the site's."""
    anchors = {}
    for cell in json.loads(notebook)["cells"]:
        source = chapters.text(cell["source"]) if cell["cell_type"] == "markdown" else ""
        for opening, inside in pairwise(MarkdownIt().parse(source)):
            if opening.type == "heading_open":
                title = "".join(part.content for part in inside.children or [])
                name = title.replace(" ", "-")
                anchors[name] = re.sub(r"[^\w-]", "", name.lower())
    return anchors
