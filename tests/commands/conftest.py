import pytest
from commands.samples import coin_chapter, prose, write

from lcs_teach import resources


@pytest.fixture(autouse=True)
def private_jupyter(tmp_path, monkeypatch):
    """Keep the commands away from the user's own Jupyter settings, servers and files."""
    for name in ["DATA_DIR", "CONFIG_DIR", "RUNTIME_DIR", "PATH"]:
        monkeypatch.setenv(f"JUPYTER_{name}", str(tmp_path / f"JUPYTER_{name}"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("JUPYTER_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """A course of two small chapters, in place of the real one."""
    folder = tmp_path / "shipped"
    write(folder / "00-start.ipynb", prose("# Start"))
    coin_chapter(folder)
    monkeypatch.setattr(resources, "NOTEBOOKS", folder)
    return folder
