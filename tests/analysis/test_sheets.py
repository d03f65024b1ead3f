"""However a log was saved, it gives the clean file's result."""

import csv
import gzip
import io
import json
import random
import zipfile

import openpyxl
import pandas
import pytest

import outread
from benchmarks.habit_logs import HEADER, simulate
from outread.analysis.reading.options import ReadOptions
from outread.core.sheets import read_sheets
from tests.analysis.logs import assert_read_or_refused, damaged, refusal, write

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


def zipped(**files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(
                zipfile.ZipInfo(name.replace("_dot_", ".")), data, zipfile.ZIP_DEFLATED
            )
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


OBJECTS = [
    dict(zip(HEADER, [game, int(number), *(cell or None for cell in rest)], strict=True))
    for game, number, *rest in ROWS
]

SAVED = {
    "gzip": gzip.compress(text().encode()),
    "zip": zipped(log_dot_csv=text()),
    "zip of parts, with other files": zipped(
        **{"data/a.csv": text(ROWS[:80]), "__MACOSX/data/._a.csv": b"\0\5", "README.txt": '"Hi'},
        b_dot_json=json.dumps(OBJECTS[80:]),
        paper_dot_pdf=b"%PDF\0",
        same_dot_dta=b"<stata_dta>",
    ),
    "json": json.dumps(OBJECTS, indent=2).encode(),
    "json in an object": json.dumps({"study": "one", "trials": OBJECTS}).encode(),
    "json lines": "\n".join(map(json.dumps, OBJECTS)).encode(),
    "json lines of lists": f"{json.dumps(OBJECTS[:9])}\n{json.dumps(OBJECTS[9:])}".encode(),
    "json columns": pandas.DataFrame(OBJECTS).to_json().encode(),
    "a stray quote in the title": ('"Class 5\n' + text()).encode(),
    "totals": text([*ROWS, ["Total", "9720", "", "239", "239"]]).encode(),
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
SMALL = {
    "gzip": gzip.compress(text(ROWS[:6]).encode(), mtime=0),
    "zip": zipped(a_dot_csv=text(ROWS[:3]), b_dot_json=json.dumps(OBJECTS[80:83])),
    "json": json.dumps({"trials": OBJECTS[:6]}).encode(),
    "json lines": "\n".join(map(json.dumps, OBJECTS[:6])).encode(),
    "json columns": pandas.DataFrame(OBJECTS[:6]).to_json().encode(),
    "xlsx": zipped(**unzipped(workbook([HEADER, *ROWS[:6]])) | {"docProps/core.xml": "<undated/>"}),
}
"""None holds the time of day, so the same damage is done in every run."""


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


@pytest.mark.parametrize(
    "table",
    [
        OBJECTS,
        iter(OBJECTS),
        [HEADER, *ROWS],
        pandas.DataFrame(OBJECTS),
        pandas.DataFrame(OBJECTS).convert_dtypes().set_index(["player", "round"]),
        pandas.DataFrame(OBJECTS).astype({"move": "category", "round": float}),
        pandas.DataFrame(OBJECTS).to_dict("list"),
        list(pandas.DataFrame(OBJECTS).itertuples(index=False)),
    ],
)
def test_rows_in_memory_give_the_files_result(clean, table):
    assert outread.analyze(table, players=["mimic", "cycle"]).as_json() == clean


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(log_dot_csv=data)])
def test_the_limit_holds_for_what_a_file_unpacks_to(tmp_path, pack):
    (path := tmp_path / "log").write_bytes(pack(b"round,move\n" + b"1,rock\n" * 1000))
    assert len([*next(read_sheets(path, None, str.isalpha, limit=7011)).rows]) == 1001
    with pytest.raises(outread.OutreadError, match="over the limit"):
        next(read_sheets(path, None, str.isalpha, limit=7010))


def test_a_workbook_may_unpack_to_four_times_the_limit(tmp_path):
    (path := tmp_path / "log").write_bytes(SAVED["xlsx"])
    quarter = sum(map(len, unzipped(SAVED["xlsx"]).values())) // 4
    sheets = read_sheets(path, None, str.isalpha, limit=quarter + 1)
    assert len([*next(sheets).rows]) == 243
    with pytest.raises(outread.OutreadError, match="unpacks to over the limit"):
        next(read_sheets(path, None, str.isalpha, limit=quarter - 1))


def test_spaces_part_the_cells_of_a_file_with_no_other_separator(tmp_path):
    path = write(tmp_path, '"id" "round" "move"\n"Jo Doe" 1 "rock"\n"Jo Doe" 2 NA\n')
    (person,) = outread.analyze(path, players=[]).players
    assert (person.player, person.rounds, person.missed) == ("Jo Doe", 2, 1)


def in_workbook(change):
    parts, sheet = unzipped(SMALL["xlsx"]), "xl/worksheets/sheet1.xml"
    return zipped(**parts | {sheet: change(parts[sheet])})


def test_a_workbook_with_a_damaged_row_number_is_refused(tmp_path):
    data = in_workbook(lambda xml: xml.replace(b'<row r="3"', b'<row r="99999999999"'))
    with pytest.raises(outread.OutreadError, match="not a whole"):
        result(tmp_path, data)


@pytest.mark.parametrize("form", [*SMALL, "sheet"])
def test_a_damaged_file_gives_a_result_or_one_line(tmp_path, form):
    chance, path, game = random.Random(0), tmp_path / "log", outread.make_game("rps")
    path.write_bytes(SMALL.get(form, SMALL["xlsx"]))
    assert outread.analyze(path, players=[]).rounds == 6
    for _ in range(40 if form in ("xlsx", "sheet") else 200):
        if form == "sheet":
            path.write_bytes(in_workbook(lambda xml: damaged(xml, chance)))
        else:
            path.write_bytes(damaged(SMALL[form], chance))
        assert_read_or_refused(path, game, ReadOptions())


def test_one_file_of_an_archive_can_be_chosen(tmp_path):
    (path := tmp_path / "logs.zip").write_bytes(
        zipped(**{"a/one.csv": text(), "a/two.csv": text()})
    )
    assert outread.analyze(path, where="file=two", players=[]).rounds == len(ROWS)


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
        (SAVED["gzip"][:200], "not a whole .gz"),
        (SAVED["json"][:200], "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (gzip.compress(b"X\n\0\0\0\3"), "an R data file"),
        (b"<stata_dta><header>", "a Stata file"),
        (b"\x72\2\1\0\5\0", "a Stata file"),
        (zipped(readme_dot_txt="Hello", log_dot_sav=b"$FL2@(#) SPSS"), "an SPSS file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_log_is_refused(tmp_path, data, cause):
    with pytest.raises(outread.OutreadError, match=cause):
        result(tmp_path, data)


def test_an_open_quotation_mark_does_not_swallow_rows(tmp_path):
    log = 'player,round,move,notes\nAna,1,R,"oops\nAna,2,P,\nAna,3,S,\n'
    assert "line 2: a quotation mark is never closed" in refusal(tmp_path, log)
