"""However a log was saved, it gives the clean file's result."""

import csv
import io
import random

import openpyxl
import pytest

import outread
from benchmarks.habit_logs import HEADER, simulate
from tests.analysis.logs import refusal, write

ROWS = [
    [str(cell) for cell in row]
    for name, habit in [("Zoë", "cycle"), ("José", "favourite"), ("Doe, Jo", "random")]
    for row in simulate(name, habit, 80)
]
ROWS[7][3] = ROWS[9][4] = ""


def text(rows=ROWS, header=HEADER, above=(), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([*above, header, *rows])
    return out.getvalue()


def with_moves(change):
    return [[*row[:3], change(row[3]), change(row[4])] for row in ROWS]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


SAVED = {
    "semicolons": text(delimiter=";").encode(),
    "tabs": text(delimiter="\t").encode(),
    "pipes": text(delimiter="|").encode(),
    "excel's hint": b"sep=;\r\n" + text(delimiter=";").encode(),
    "all quoted": text(quoting=csv.QUOTE_ALL).encode(),
    "unix lines": text(lineterminator="\n").encode(),
    "old mac lines": text(lineterminator="\r").encode(),
    "utf-8 with a mark": text().encode("utf-8-sig"),
    "utf-16": text(delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": text().encode("utf-16-le"),
    "windows-1252": text().encode("cp1252"),
    "split accents": text().replace("é", "e\N{COMBINING ACUTE ACCENT}").encode(),
    "title": text(above=[["Rock", "paper", "scissors: class 5"], ["Game"], []]).encode(),
    "empty rows": text([row for each in ROWS for row in (each, [], [""] * 5)]).encode(),
    "footer": text([*ROWS, [], ["Exported on Friday"]]).encode(),
    "header again": text([*ROWS[:50], HEADER, *ROWS[50:]]).encode(),
    "shuffled": text(random.Random(0).sample(ROWS, len(ROWS))).encode(),
    "columns reversed": text([row[::-1] for row in ROWS], HEADER[::-1]).encode(),
    "capitals": text(with_moves(str.upper), [name.upper() for name in HEADER]).encode(),
    "initials": text(with_moves(lambda move: move[:1].upper())).encode(),
    "padded": text([[f" {cell}\N{NO-BREAK SPACE}" for cell in row] for row in ROWS]).encode(),
    "NA": text(with_moves(lambda move: move or "NA")).encode(),
    "decimal rounds": text([[g, f"{r}.0", *rest] for g, r, *rest in ROWS]).encode(),
    "other names": text(
        header=["Match ID", "Trial #", "Subject", "Choice", "Bot's throw"]
    ).encode(),
    "remarks": text([[*row, "one, two\nthree"] for row in ROWS], [*HEADER, "notes"]).encode(),
    "xlsx": workbook([["Class 5"], [], HEADER, *ROWS]),
    "xlsx with a cover": workbook([["About", "this log"]], [], [HEADER, *ROWS]),
    "xlsx in two sheets": workbook([HEADER, *ROWS[:80]], [HEADER, *ROWS[80:]]),
}


def result(folder, data):
    (path := folder / "log").write_bytes(data)
    return outread.analyze(path, players=["mimic", "cycle"]).as_json()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = result(tmp_path_factory.mktemp("clean"), text().encode())
    assert [(each["player"], each["rounds"]) for each in found["players"]] == [
        ("Doe, Jo", 80),
        ("José", 80),
        ("Zoë", 80),
    ]
    return found


@pytest.mark.parametrize("form", SAVED)
def test_a_log_saved_another_way_gives_the_same_result(tmp_path, clean, form):
    assert result(tmp_path, SAVED[form]) == clean


@pytest.mark.parametrize(("name", "encoding"), [("Наташа", "cp1251"), ("山田さくら", "cp932")])
def test_an_old_encoding_is_guessed_and_said(tmp_path, name, encoding):
    path = write(tmp_path, f"player,round,move\n{name},1,R\n", encoding=encoding)
    analysis = outread.analyze(path, players=[])
    assert analysis.players[0].player == name
    assert any(encoding in note for note in analysis.notes)


def test_an_encoding_can_be_named(tmp_path):
    path = write(tmp_path, "player,round,move\nŁucja,1,R\n", encoding="cp1250")
    assert outread.analyze(path, encoding="cp1250", players=[]).players[0].player == "Łucja"
    with pytest.raises(outread.OutreadError, match="line 2: not utf-8"):
        outread.analyze(path, encoding="utf-8")
    with pytest.raises(outread.OutreadError, match="not an encoding"):
        outread.analyze(path, encoding="morse")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "nothing in it"),
        (b"player,round,move\n", "no rounds"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not a CSV"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "save it as .xlsx"),
        (SAVED["xlsx"][:2000], "not a whole .xlsx"),
    ],
    ids=["empty", "header only", "picture", "xls", "cut short"],
)
def test_what_is_no_log_is_refused(tmp_path, data, cause):
    with pytest.raises(outread.OutreadError, match=cause):
        result(tmp_path, data)


def test_an_open_quotation_mark_does_not_swallow_rows(tmp_path):
    log = 'player,round,move,notes\nAna,1,R,"oops\nAna,2,P,\nAna,3,S,\n'
    assert "line 2: a quotation mark is never closed" in refusal(tmp_path, log)
