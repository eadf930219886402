"""The reports in headless Chromium."""

import json
import shutil
from contextlib import contextmanager

import pytest
from browser_page import chromium
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from kee.evaluation.accuracy import score_predictions
from kee.problems import ChoiceProblem, Dataset, Prediction

MARKUP = '=1+1 😀 </script><img src=x onerror="document.title=1"> <!-- & "quotes" \'too\''
STORY = "There the dog and then the cat but then it barked"
WORDS = "there the dog and then cat but it barked"
ROWS = "section:not([hidden]) .items > details"


@pytest.fixture(scope="module")
def driver():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    with chromium() as started:
        yield started


@pytest.fixture
def visit(driver):
    """Gives a finder of elements. The page must then have stayed quiet, offline and within its width."""

    @contextmanager
    def opened(path, width=1200):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        driver.get_log("performance")
        driver.get(path.as_uri())
        yield lambda selector: WebDriverWait(driver, 30).until(
            lambda _: driver.find_elements(By.CSS_SELECTOR, selector)
        )
        assert driver.get_log("browser") == []
        events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
        asked = {
            one["params"]["request"]["url"] for one in events if one["method"] == "Network.requestWillBeSent"
        }
        assert asked - {"data:,"} == {path.as_uri()}
        assert driver.execute_script("return document.documentElement.scrollWidth") <= width

    return opened


@pytest.fixture
def report(workspace, teach, plant, write_lines, pronoun, tmp_path):
    teach("dog\tCapableOf\tbark", "cat\tIsA\t<i>pet", "bark\t<b>\t<i>pet")
    plant(WORDS, [("barked", "dog")])
    plant("there the dog and cat but it barked", [("barked", "and")], model="other")
    items = [pronoun(f"{MARKUP} {STORY}", id=MARKUP), pronoun(STORY.replace("barked", "purred"))]
    items += [pronoun(STORY, answer=1)] * 118
    path = write_lines(items, "<b>items.jsonl")
    return workspace.evaluate("ussm", path, against="other", report=tmp_path / "page.html").report


def test_filtering(visit, report):
    with visit(report) as find:
        assert (find("output")[0].text, len(find(ROWS))) == ("120 of 120", 50)
        find(".more")[0].click()
        assert len(find(ROWS)) == 100
        Select(find("[name=outcome]")[0]).select_by_visible_text("Wrong")
        assert len(find(ROWS)) == 2
        assert [chip.text for chip in find(".chip")] == ["outvoted", "unknown word"]
        find("[name=words]")[0].send_keys("PURRED dog")
        assert [one.text for one in find(".id")] == ["2"]
        find("[name=words]")[0].send_keys(" zebra")
        assert find(".items")[0].text == "No item matches."
        find("[data-cause=outvoted]")[0].click()
        assert [chip.text for chip in find(".chip")] == ["outvoted"]
        find("[data-outcome='gained 1']")[0].click()
        assert find("output")[0].text == "118 of 120"


@pytest.mark.parametrize("width", [1200, 360])
def test_an_item_opens_and_its_text_stays_text(visit, driver, workspace, report, width):
    with visit(report, width) as find:
        find(f"{ROWS} > summary")[0].click()
        assert {node.text for node in find(".node text")} == {"barked", "dog", "cat", "<i>pet"}
        assert [label.text for label in find(".relation")] == ["CapableOf", "<b> · IsA"]
        assert find(".line")[0].text == f"{MARKUP} {STORY}"
        assert [mark.text for mark in find(f"{ROWS}[open] .line mark")] == [
            "the dog",
            "the cat",
            "it",
            "barked",
        ]
        assert [cell.text for cell in find(".body tbody td:first-child")] == [
            "ussm · default",
            "ussm · other",
        ]
        find(".query summary")[0].click()
        assert len(workspace.query(find(".query pre")[0].text)) == 2
        assert find("h1")[0].text == "ussm on <b>items.jsonl"
        assert not driver.find_elements(By.TAG_NAME, "img")


def test_questions_have_their_plots_and_filters(visit, workspace, teach, tmp_path):
    teach("kettle\tUsedFor\tboil")
    story, kinds = "I woke. I boiled water for tea.", ["text", "commonsense", "text"]
    problems = [
        ChoiceProblem(kind, story, "What held the water?", ("a kettle", "a shoe"), kind, "tea")
        for kind in kinds
    ]
    said = [Prediction.from_scores(scores) for scores in ((9, 1), (2, 3), (7, 3))]
    dataset = Dataset(problems, [0, 0, 0])
    result = score_predictions(said, dataset, names=("reader", "default", "stories"))
    workspace._write_report(tmp_path / "page.html", [(dataset, [result])])
    with visit(tmp_path / "page.html", 360) as find:
        assert len(find("[aria-label$='by best score less the second'] .bin")) == 3
        assert [name.text for name in find(".groups .name")] == ["text", "commonsense"]
        Select(find("[name=kind]")[0]).select_by_visible_text("commonsense")
        find(f"{ROWS} > summary")[0].click()
        assert find(".passage")[0].text == story
        assert "boil <-[UsedFor 1 planted]- kettle" in find(".reason")[0].text


def test_a_pipelines_report_has_a_part_for_each_set(visit, workspace, study, tmp_path):
    (tmp_path / "run.toml").write_text(
        '[ingest.own]\nsource = "own.csv"\n[train]\ncorpus = "one.txt"\ndim = 8\n[models.plain]\n'
        'kb = "none"\n[models.default]\n[evaluate]\ndatasets = ["pairs.tsv", "items.jsonl"]\n'
    )
    with visit(workspace.pipeline(tmp_path / "run.toml").report, 360) as find:
        assert find("h1")[0].text == "ussm on items.jsonl"
        find("nav button")[1].click()
        assert len(find(".point")) == len(find(ROWS)) == 15
        find("section:not([hidden]) [name=words]")[0].send_keys("cat owl")
        find(f"{ROWS} > summary")[0].click()
        assert find(".relation")[0].text == "Synonym"


def test_an_experiments_report(visit, workspace, study, tmp_path):
    recipe = study('[published."items.jsonl".one]\nussm = { all = 0.667 }', seeds=1)
    workspace.experiment(recipe, tmp_path / "out")
    with visit(tmp_path / "out" / "report.html", 360) as find:
        assert find(".numbers td")[2].text.endswith("(66.7)")
        assert len(find(".published")) == 1
