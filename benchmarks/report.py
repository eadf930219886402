"""How soon Chromium opens the report of 3,000 problems.

    KEE_DATA=DATA python benchmarks/report.py WORKSPACE OUT

The workspace holds knowledge and a default model. The problems are WinoGrande's first.
"""

import argparse
import sys
from pathlib import Path
from statistics import median

from kee import Workspace
from kee.catalogue import resolve
from kee.files import read_text

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser_page import chromium

ITEMS, VISITS = 3000, 5
PAINTED = """const done = arguments[0];
requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--page-only", action="store_true", help="open the page that an earlier run left")
    options = parser.parse_args()
    page = (options.out / "report.html").absolute()
    if not options.page_only:
        evaluate(Workspace(options.workspace, "embedded"), page)
    with chromium() as driver:
        seconds = []
        for _ in range(VISITS):
            driver.get("about:blank")
            driver.get(page.as_uri())
            seconds.append(driver.execute_async_script(PAINTED))
    size = page.stat().st_size / 1e6
    print(
        f"{size:.1f} MB, drawn after {median(seconds):.2f} s (the slowest of {VISITS}: {max(seconds):.2f} s)"
    )


def evaluate(workspace, page):
    problems = page.with_name("problems.jsonl")
    page.parent.mkdir(parents=True, exist_ok=True)
    problems.write_text("\n".join(read_text(resolve("winogrande")).splitlines()[:ITEMS]), encoding="utf-8")
    workspace.evaluate("ussm", problems, report=page)


if __name__ == "__main__":
    main()
