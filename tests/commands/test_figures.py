from pathlib import Path

from commands.samples import bare_picture, code, png, write
from nbformat.v4 import new_output

from lcs_teach import resources
from lcs_teach.cli import main
from lcs_teach.commands import chapters
from lcs_teach.course import Picture


def test_every_picture_is_exported_under_a_telling_name(shipped):
    left, _ = Picture(png("red"), 4, 4, 'The "prior": it is flat.', "n = 1").bundle()
    right, _ = Picture(png("blue"), 4, 4, "Très ../long " * 20, "n = 1").bundle()
    both = left | {"text/html": left["text/html"] + right["text/html"]}
    widget = new_output("display_data", both, metadata={"lcs_teach": {"widget": True}})
    write(
        shipped / "02-prior.ipynb",
        code("", bare_picture("green", "Eight of ten.")),
        code("", widget),
    )

    assert main(["figures", "slides"]) == 0
    first, second, third = sorted(Path("slides").glob("*.png"))
    assert first.name == "02-01-figure-eight-of-ten.png" and first.read_bytes() == png("green")
    assert second.name == "02-02-widget-the-prior.png"
    assert third.name.startswith("02-03-widget-tres-long-") and len(third.name) < 80
    assert 'The "prior": it is flat.' in Path("slides/alt-text.txt").read_text(encoding="utf-8")

    first.write_text("annotated")
    assert main(["figures", "slides"]) == 0
    assert first.read_text() == "annotated"


def test_no_picture_of_the_real_course_is_missed():
    main(["figures"])
    for path in resources.NOTEBOOKS.glob("[0-9]*.ipynb"):
        stored = sum("image/png" in o["data"] for o in chapters.displays(chapters.read(path)))
        assert len(list(Path("lcs-figures").glob(f"{path.name[:2]}-*.png"))) >= stored > 0
