"""Take the docs' picture of Neo4j Browser, from the running server of KEE_WORKSPACE with ConceptNet in it.

python benchmarks/browser_screenshot.py docs/browser.png
"""

import sys
import time
from pathlib import Path

from kee import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser_page import READY_QUERIES, logged_in


def main(out):
    with logged_in(Workspace().neo4j_status()) as page:
        page.draw(READY_QUERIES["A word's neighbourhood"])
        time.sleep(5)  # the drawing settles
        page.driver.save_screenshot(out)


if __name__ == "__main__":
    main(sys.argv[1])
