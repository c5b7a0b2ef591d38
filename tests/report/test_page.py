"""The report, in a real browser where there is one."""

import base64
import re
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

import arena

NAMES = ["<img src=x onerror=alert(1)>", r"$\frac{1$ & $x$", "=名前 [b]"]


@pytest.fixture(scope="module")
def results():
    players = [
        f"mixed([{chance}, {1 - chance}], name={name!r})" for chance, name in zip((0.25, 0.5, 1), NAMES, strict=True)
    ]
    return arena.tournament("prisoners_dilemma", players, 30, 4, seed=2, noise=0.01)


@pytest.fixture(scope="module")
def report(results, tmp_path_factory):
    return results.report(tmp_path_factory.mktemp("report") / "report.html")


@pytest.fixture(scope="module")
def page(report):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_context(offline=True).new_page()
        page.events = []
        for event in ("dialog", "pageerror", "request"):
            page.on(event, page.events.append)
        page.goto(report.as_uri())
        yield page


@pytest.mark.slow
def test_the_page_loads_nothing_else_and_shows_every_figure(page, report):
    assert [event.url for event in page.events] == [report.as_uri()]
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == 6
    assert min(widths) > 500


def test_names_stay_text_and_a_click_sorts_a_table(page):
    table = page.locator("table").first
    for heading, expected in [("rank", NAMES), ("rank", NAMES[::-1]), ("score", NAMES[::-1])]:
        table.get_by_role("columnheader", name=re.compile(f"^{heading}")).click()
        assert table.locator("td:nth-child(2)").all_inner_texts() == expected


@pytest.mark.parametrize("width", [360, 2560])
def test_the_page_fits_a_phone_and_a_projector(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") >= max(15, width / 110)


def test_names_stay_text_in_the_figures(report):
    image = base64.b64decode(re.search(r'base64,([^"]+)"', report.read_text("utf-8"))[1])
    assert set(NAMES) <= {text.strip() for text in ElementTree.fromstring(image).itertext()}


@pytest.mark.slow
def test_the_command_in_the_page_reproduces_the_results(report, results):
    command = ElementTree.fromstring(re.search("<pre>.*</pre>", report.read_text("utf-8"))[0]).text
    subprocess.run([sys.executable, "-m", *shlex.split(command), "--export", "again.md"], cwd=report.parent, check=True)
    assert (report.parent / "again.md").read_text("utf-8") == arena.markdown(results.leaderboard())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "settings", "headings"),
    [
        ("bernoulli_bandit", ["exp3(gamma={0.1, 0.5})"], {}, ["Sweep", "Over time"]),
        ("hide_and_seek", {"hider": "lying_hider(budget=3)", "seeker": "exp3m"}, {"length": "geometric"}, ["Lies"]),
        ("public_goods", ["uniform", "exp3"], {}, ["Head to head"]),
        (
            "matrix(row=[[1]])",
            ["uniform"],
            {"rounds": 1, "repetitions": 1},
            ["Did play converge in the one-shot game?"],
        ),
    ],
)
def test_each_kind_of_game_gets_the_sections_that_fit_it(tmp_path, game, players, settings, headings):
    results = arena.tournament(game, players, **{"rounds": 20, "repetitions": 3} | settings)
    assert set(headings) <= set(
        re.findall("<h2>(.*?)</h2>", results.report(tmp_path / "report.html").read_text("utf-8"))
    )


def test_figures_leave_the_global_style_and_pyplot_alone(results):
    before = dict(mpl.rcParams)
    figure = arena.figures.curves(results, "regret")
    assert figure.axes[0].lines[0].get_ydata()[-1] == pytest.approx(results.leaderboard("regret").score[0])
    assert dict(mpl.rcParams) == before
    assert not plt.get_fignums()


def test_a_notebook_shows_the_leaderboard_with_names_as_text(results):
    shown = results._repr_html_()
    assert "&lt;img src=x" in shown
    assert "<img" not in shown
