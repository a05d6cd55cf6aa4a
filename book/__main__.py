"""Build the static site in build/site: `python run.py book`."""

import argparse
import sys

from book.site import ROOT, build

argparse.ArgumentParser(prog="python run.py book", description=__doc__).parse_args()
try:
    site = build(ROOT / "build" / "site")
except ValueError as error:
    sys.exit(str(error))
print(f"Open {site / 'index.html'}")
