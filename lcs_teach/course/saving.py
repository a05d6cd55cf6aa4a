"""Save a notebook so that it reopens with a still of each widget, not "model not found"."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

#: The argument that makes JupyterLab call `keep_stills` whenever it saves.
JUPYTER_ARGUMENT = f"--ContentsManager.pre_save_hook={__name__}.keep_stills"


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    """Drop the link from each course widget to its kernel, which will be gone on reopening."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            if "lcs_teach" in output.get("metadata", {}):
                output.get("data", {}).pop(WIDGET_VIEW, None)
