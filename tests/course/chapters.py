"""Finds the chapters, and the widgets and exercises that they hold."""

import importlib
import inspect
import pkgutil

import nbformat

from lcs_teach import resources
from lcs_teach.course import Widget, chapters
from lcs_teach.course.exercises import Exercise

PATHS = sorted(resources.NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))


def read(path):
    return nbformat.read(path, 4)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def outputs(path):
    return [output for cell in code_cells(path) for output in cell.outputs]


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def short_name(path):
    return f"ch{path.name[:2]}"


def package_of(path):
    """The name of the package that goes with a notebook, such as ch01_coin."""
    names = [module.name for module in pkgutil.iter_modules(chapters.__path__)]
    (package,) = [name for name in names if name.startswith(short_name(path))]
    return package


def members(package):
    """Everything defined in, or imported by, the modules of one chapter."""
    top = importlib.import_module(f"{chapters.__name__}.{package}")
    below = pkgutil.walk_packages(getattr(top, "__path__", []), f"{top.__name__}.")
    modules = [top, *(importlib.import_module(module.name) for module in below)]
    return list({id(v): v for module in modules for v in vars(module).values()}.values())


def widget_makers(path):
    """The chapter's own public functions that are annotated as returning a Widget."""
    package = package_of(path)
    return [
        member
        for member in members(package)
        if inspect.isfunction(member)
        and member.__annotations__.get("return") in (Widget, "Widget")
        and not member.__name__.startswith("_")
        and package in member.__module__
    ]


def exercises(path):
    return [member for member in members(package_of(path)) if isinstance(member, Exercise)]
