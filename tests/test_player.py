"""The frames against the recording, and the page in a browser."""

import re
from dataclasses import replace

import pytest

import mazelib as ml
from mazelib.measures.units import unit_routes
from mazelib.papers import Study
from mazelib.papers.episodic_experiments import CROSS, worked_example


@pytest.fixture
def show(page, tmp_path):
    """Saves a player and opens it. Returns the frames of its first run."""

    def show(recording, **options):
        player = ml.Player(recording, **options)
        player.save(tmp_path / "run.html")
        page.goto((tmp_path / "run.html").as_uri())
        return player.films[0]["frames"]

    return show


def frames_of(task, agent, **options):
    return ml.Player(ml.record(task, agent), **options).films[0]["frames"]


def saying(words, frames):
    return [frame for frame in frames if words in frame["say"]]


def seek(page, frame):
    page.locator(".mp-scrub").fill(str(frame))


def test_the_worked_example_as_frames():
    frames = ml.Player(worked_example(Study(1))).films[0]["frames"]
    failure, merge = [frame for frame in frames if "jump" in frame][:2]
    assert (failure["jump"], failure["cell"], failure["time"]) == ("failure", 4, 3)
    assert merge["show"]["units"] == {"4": ["bAB", 1.23, 0.1]}
    assert [frame["cell"] for frame in frames[:11]] == [12, 7, 2, 3, 4, 12, 7, 2, 1, 0, 12]


def test_what_came_before_the_first_episode_is_on_screen():
    recording = ml.record(ml.CliffTask(episodes=510), ml.HabitFormer())
    opening = ml.Player(recording).films[0]["frames"][0]
    q = recording.values.query("episode <= 500").groupby(["cell", "move"]).q.last()
    assert opening["time"] == 501
    assert opening["show"]["q"] == {str(4 * cell + move): round(value, 2) for (cell, move), value in q.items()}


@pytest.mark.parametrize("options", [{"only": "steps"}, {"since": 3}, {"run": range(21)}])
def test_a_recording_that_cannot_be_played_is_refused(options):
    with pytest.raises(ml.InputError):
        ml.Player(ml.record(ml.MazeTask(periods=5), ml.Episodic(), **options))


def test_a_saved_player_works_alone_and_labels_stay_text(page, tmp_path):
    label = "</script><b>mine</b>"
    recordings = {
        label: ml.record(ml.MazeTask(periods=5), ml.ProfitSharing()),
        "walls": ml.record(ml.CliffTask("S#G\n...", 9, changed="S.G\n...", change_after=4), ml.HabitSubgoal()),
    }
    ml.Player(recordings).save(tmp_path / "run.html")
    page.goto((tmp_path / "run.html").as_uri())
    assert page.locator("option").first.inner_text() == f"{label}, run 0"
    page.get_by_role("button", name="Step").click()
    assert "move was up" in page.locator(".mp-say").inner_text()
    page.locator(".mp-run").select_option(index=1)
    assert page.locator("rect").count() == 5
    page.locator(".mp-scrub").press("End")
    assert page.locator("rect").count() == 6


def test_what_is_said_of_trust_is_what_the_table_shows():
    trust, verbs = {}, set()
    for frame in frames_of(ml.MazeTask(periods=60), ml.Episodic()):
        before = dict(trust)
        trust |= {unit: row[2] for unit, row in frame.get("show", {}).get("units", {}).items()}
        for unit, verb in re.findall(r"trust of unit (\d+) (rises|falls|stays|is already)", frame["say"]):
            assert (verb == "rises") == (trust[unit] > before[unit])
            assert (verb == "falls") == (trust[unit] < before[unit])
            assert (verb == "is already") == (trust[unit] == before[unit] == 1)
            verbs.add(verb)
    assert verbs >= {"rises", "stays", "is already"}


@pytest.mark.parametrize("slip", [0, 0.1])
@pytest.mark.parametrize("plan_at_site", [False, True])
def test_every_miss_is_a_failure_or_is_said_to_be_none(slip, plan_at_site):
    recording = ml.record(replace(CROSS, periods=5, slip=slip), ml.Episodic(plan_at_site=plan_at_site))
    frames = ml.Player(recording, last=100).films[0]["frames"]
    failures, excused = saying("Failure:", frames), saying("is no failure", frames)
    assert len(failures) == (recording.endings["ending"] == "failure").sum()
    assert len(failures) + len(excused) == recording.steps["error"].sum()
    assert bool(saying("slip", frames)) == bool(slip)
    routes = unit_routes(recording).set_index("unit")["route"]
    detours = [re.match(r"(\w) is empty, but unit (\d+)", frame["say"]) for frame in saying("detour", frames)]
    assert detours
    assert all(detour[1].lower() in routes[int(detour[2])] for detour in detours)


@pytest.mark.parametrize("width", [1280, 375])
def test_the_unit_just_stored_is_in_view(page, show, width):
    page.set_viewport_size({"width": width, "height": 1000})
    frames = show(ml.record(replace(CROSS, periods=10), ml.Episodic()))
    new_row = """frame => {
        const scrub = document.querySelector(".mp-scrub");
        scrub.value = frame;
        scrub.dispatchEvent(new Event("input", {bubbles: true}));
        const [row, ...others] = document.querySelectorAll(".mp-units .mp-new");
        const {x, y} = row.getBoundingClientRect();
        const isOnTop = down => row.contains(document.elementFromPoint(x + 5, y + down));
        const uncovered = isOnTop(1) && isOnTop(row.offsetHeight - 2);
        return [row.innerText.split(/\\s/)[0], others.length, uncovered];
    }"""
    stored = {at: re.search(r"(?:stored as|become) unit (\d+)", frame["say"]) for at, frame in enumerate(frames)}
    assert sum(map(bool, stored.values())) > 20
    for at, unit in stored.items():
        if unit:
            assert page.evaluate(new_row, at) == [unit[1], 0, True]


def test_a_jump_to_a_habit_shows_a_trigger_that_was_not_there(page, show):
    frames = show(ml.record(ml.CliffTask("cliff-conditional", 530), ml.HabitFormer()))
    habits_after = """label => {
        const named = button => (button.ariaLabel ?? button.innerText).includes(label);
        [...document.querySelectorAll("button")].find(named).click();
        const trigger = arrow => arrow.getAttribute("transform").split(")")[0];
        const triggers = selector => [...document.querySelectorAll(selector)].map(trigger);
        const removed = document.querySelectorAll(".mp-removed").length;
        return [triggers(".mp-habit"), triggers(".mp-habit.mp-changed"), removed];
    }"""
    for jump, added in (("new habit", 1), ("longer habit", 0)):
        seek(page, 0)
        count = sum(frame.get("jump") == jump for frame in frames)
        assert count > 3
        for _ in range(count):
            after, (changed,), removed = page.evaluate(habits_after, f"Next {jump}")
            assert changed == after[-1]  # on top
            assert removed == 1 - added
            before, _, _ = page.evaluate(habits_after, "Back")
            assert set(after) - set(before) == {changed}
            assert len(after) - len(before) == added
            page.evaluate(habits_after, "Step")


@pytest.mark.parametrize("agent", [ml.HabitFormer(), ml.QLearning()])
def test_reaching_g_without_c_is_explained(agent):
    recording = ml.record(ml.CliffTask("C.SG\n....", 30), agent)
    frames = ml.Player(recording, last=30).films[0]["frames"]
    unpaid = recording.results.query("reward == 0 and truncated == 0")["episode"].tolist()
    assert 0 < len(unpaid) < 30
    assert [frame["time"] for frame in saying("without having passed C, so the episode ends", frames)] == unpaid
    assert len(saying("passes C", frames)) == 30 - len(unpaid)


def test_other_rules_of_the_cliff_walk_are_told_as_they_are():
    waiting = frames_of(ml.CliffTask("S.G\n.C.", 30, goal_waits=True), ml.QLearning())
    assert saying("so nothing happens", waiting)
    assert not saying("pays nothing", waiting)
    assert not saying("passed C", frames_of(ml.CliffTask("S.G\n.C.", 30, reward="per-move"), ml.QLearning()))
    assert len(saying("cut off", frames_of(ml.CliffTask("S.....G", 3, max_moves=4), ml.QLearning()))) == 3


def test_q_points_the_way_of_its_move(page, show):
    show(ml.record(ml.CliffTask("S..G", 50), ml.QTimer()))
    page.locator(".mp-scrub").press("End")
    # The tip of an arrowhead is the point that its outline begins with.
    heads = page.locator(".mp-q").evaluate_all("""heads => heads.map(head => {
        const tip = DOMPoint.fromPoint(head.getPointAtLength(0)).matrixTransform(head.getScreenCTM());
        const box = head.getBoundingClientRect();
        return [head.textContent, tip.x - box.x - box.width / 2, tip.y - box.y - box.height / 2];
    })""")
    ways = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
    seen = {(re.search(r"for (\w+)", title)[1], ((x > 1) - (x < -1), (y > 1) - (y < -1))) for title, x, y in heads}
    assert seen == set(ways.items())
    legend = page.locator(".mp-key").inner_text()
    assert re.search(r"leaving a cell in this direction: from 0 \(pale\) to [\d.]+ \(dark\)", legend)
    assert "habit" not in legend


def test_a_return_is_not_drawn_as_the_q_of_another_cell():
    recording = ml.record(ml.MazeTask(periods=10), ml.QTimer())
    frames = ml.Player(recording).films[0]["frames"]
    drawn = {divmod(int(pair), 4) for frame in frames for pair in frame.get("show", {}).get("q", {})}
    assert drawn == set(recording.values.query("move < 4")[["cell", "move"]].itertuples(index=False, name=None))


def test_after_back_the_controls_agree_with_what_is_shown(page, show, tmp_path):
    mazes = {name: ml.record(ml.MazeTask(name, periods=3), ml.Episodic()) for name in ("t", "cross")}
    show(mazes)
    cells = []
    for index in range(2):
        page.locator(".mp-run").select_option(index=index)
        cells.append(page.locator(".mp-map rect").count())
    seek(page, 5)
    page.evaluate("addEventListener('unload', () => {})")  # so that Back loads the page afresh, in Firefox too
    (tmp_path / "other.html").write_text("Another page")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done)))")  # forms are refilled late
    assert page.locator(".mp-map rect").count() == cells[page.locator(".mp-run").evaluate("menu => menu.selectedIndex")]
    assert page.locator(".mp-scrub").input_value() == page.locator(".maze-player").get_attribute("data-frame")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_large_memory_is_printed_on_one_page(browser, page, show, paper):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox compresses its list of pages, and cannot emulate print media")
    show(ml.record(replace(CROSS, periods=100), ml.Episodic()), first=1990)
    printed = page.pdf(format=paper, margin=dict.fromkeys(["top", "right", "bottom", "left"], "1cm"))
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1
    page.emulate_media(media="print")
    assert re.match(r"12 of \d+ units are printed", page.locator("caption").inner_text())
    assert page.locator(".mp-units tr:visible").count() == 1 + 12


def test_a_fall_of_the_episodic_agent_is_not_told_as_a_miss():
    recording = ml.record(ml.CliffTask("S..\n.XG", 30), ml.Episodic())
    frames = ml.Player(recording, last=30).films[0]["frames"]
    assert len(saying("fall off the cliff", frames)) == recording.steps["error"].sum() > 0
    assert not saying("miss", frames)
