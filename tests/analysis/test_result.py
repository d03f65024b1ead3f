"""Every output, from Python and from the command."""

import csv
import dataclasses
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

import outread
from tests.analysis.logs import analyze, write
from tests.support import OUTREAD, ROOT, refusal, run

SAMPLE = ROOT / "examples" / "simulated-class.csv"
AWKWARD = """
    player,team,round,move,opponent_move
    =1+1,<b>$x$</b>,1,R,S
    =1+1,<b>$x$</b>,2,R,S
    <script>,@日本,1,P,S
"""


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_and_python_agree(tmp_path):
    options = ["--by", "condition", "--player", "mimic", "--json"]
    result = run("analyze", SAMPLE, *options, "--csv", tmp_path / "people.csv")
    analysis = outread.analyze(SAMPLE, by="condition", players=["mimic"])
    analysis.write_json(tmp_path / "result.json")
    assert json.loads(result.stdout) == analysis.as_json()
    assert result.stdout == (tmp_path / "result.json").read_text()
    first = analysis.as_json()["players"][0]
    rocks = len(re.findall(r"^sim-01,.*,\d+,rock,", SAMPLE.read_text(), re.MULTILINE))
    assert (first["player"], first["rounds"], first["moves"]["rock"]) == ("sim-01", 100, rocks)
    assert read_csv(tmp_path / "people.csv")[0]["moves_rock"] == str(rocks)
    with pytest.raises(dataclasses.FrozenInstanceError):
        analysis.game = "go"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_command_prints_tables_and_a_progress_bar(tmp_path):
    path = write(tmp_path, "Who;Round;Hand, shown\nAna;1;0\nAna;2;\nAna;3;2\n")
    options = ["--moves", "0=rock, 2=scissors", "--columns", "player=Who,move=Hand, shown"]
    screen, terminal = os.openpty()
    result = subprocess.run(
        [*OUTREAD, "analyze", path, *options, "--player", "none"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"Reading log.csv" in shown.read(1 << 16)
    assert "1 person, 3 rounds of rps, 1 missed" in result.stdout
    assert re.search(r"Ana +3 +1 +50% +0% +50%", result.stdout)


def test_the_command_never_writes_over_a_log(tmp_path):
    path = write(tmp_path, AWKWARD)
    assert "choose another" in refusal("analyze", path, "--csv", path)
    assert path.read_text().startswith("player,team")


def test_progress_reaches_the_end_of_the_rounds():
    done = {}

    @contextmanager
    def progress(label, total):
        amounts = []
        yield amounts.append
        done[label] = (sum(amounts), total)

    outread.analyze(SAMPLE, players=["nash", "cycle"], progress=progress)
    assert done["Finding habits and replaying"] == (pytest.approx(2000), 2000)


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    analysis = analyze(tmp_path, AWKWARD, by="team")
    analysis.write_csv(tmp_path / "people.csv")
    analysis.write_group_csv(tmp_path / "groups.csv")
    assert [
        (row["player"], row["group"], row["score_own"], row["stay_win"])
        for row in read_csv(tmp_path / "people.csv")
    ] == [("<script>", "'@日本", "-1.0", ""), ("'=1+1", "<b>$x$</b>", "1.0", "1.0")]
    (score,) = [
        r for r in read_csv(tmp_path / "groups.csv") if r["baseline"] and r["kind"] == "score"
    ]
    assert (score["group"], score["mean"], score["low"]) == ("'@日本", "-2.0", "")


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    analyze(tmp_path, AWKWARD, by="team", players=["mimic"]).write_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 7
    assert "&lt;script&gt;" in page
    assert not re.search(r'<script|<b>|(src|href)="(?!#|data:)', page)


def test_plots_are_written_for_what_the_log_has(tmp_path):
    analyze(tmp_path, "round,move\n1,R\n").write_plots(tmp_path / "plots")
    files = sorted((tmp_path / "plots").iterdir())
    assert [file.name for file in files] == ["habits.pdf", "shares.pdf"]
    assert all(file.read_bytes().startswith(b"%PDF") for file in files)
