import csv
import json

import pytest

from chalkproof.cli import main

GOOD = "def double(x):\n    return 2 * x\ndef square(n):\n    return n * n\n"
TRIPLES = "def double(x):\n    return 3 * x\n"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_pages_and_the_csv_keep_students_text_as_text(room, tmp_path):
    room.add("=1+1.py", TRIPLES)
    room.add("<b>Zoë.py", "def double(x):\n    raise ValueError('<script>')\n")
    room.add("ann.py", TRIPLES)
    room.add("ann.ipynb", [GOOD])
    room.run("--out", "out", "-e", "double=4", "-e", "square")
    out = tmp_path / "out"
    assert [(row[0], row[-2]) for row in rows(out / "grades.csv")[1:]] == [
        ("<b>Zoë", "0.0"),
        ("'=1+1", "2.0"),
        ("ann", "6.0"),
        ("ann", "2.0"),
    ]
    pages = {path.name: path.read_text() for path in out.rglob("*.html")}
    assert len(pages) == 5
    assert not any("<script>" in page or "<b>" in page for page in pages.values())
    assert "&lt;script&gt;" in pages["b-zoë.html"]
    assert 'value="2"' in pages["index.html"] and "That is three times x." in pages["index.html"]


def test_an_edited_sheet_is_not_replaced(room, tmp_path):
    room.add("a.py", GOOD)
    room.run("--out", "out")
    (tmp_path / "out/grades.csv").write_text("corrected")
    room.run("--out", "out")
    assert room.status == 2 and (tmp_path / "out/grades.csv").read_text() == "corrected"


def test_a_report_neither_removes_nor_replaces_grades(room, tmp_path):
    room.add("a.py", GOOD)
    room.run("--out", "out")
    main(["init", "course"])
    assert main(["report", "course", "--out", "out"]) == 0
    room.run("--out", "out")
    assert all((tmp_path / "out" / name).exists() for name in ("grades.csv", "students/a.html", "index.md"))


def test_the_output_is_no_submission(room):
    room.add("a.py", GOOD)
    room.run("--out", "class/out")
    assert list(room.grade("--out", "class/out")) == ["a.py"]


def test_canvas(room, tmp_path):
    download = {
        "doejane_101_9001_main-1.py": "from sums import double\nsquare = lambda n: n * n",
        "doejane_101_9002_sums-2.py": "double = lambda x: x + x",
        "roerick_LATE_102_9003_hw.ipynb": [TRIPLES],
        "anon_x7Qa2_9004_hw.py": GOOD,
    }
    room.run("--out", "out", "--column", "Homework (77)", path=room.add("submissions.zip", download))
    assert rows(tmp_path / "out/canvas.csv") == [
        ["Student", "ID", "Section", "Homework (77)"],
        ["Points Possible", "", "", "3"],
        ["anon", "x7Qa2", "", "3.0"],
        ["doejane", "101", "", "3.0"],
        ["roerick", "102", "", "0.5"],
    ]
    assert [row[2] for row in rows(tmp_path / "out/grades.csv")] == ["late", "", "", "late"]


def test_moodle_in_another_language(room, tmp_path):
    download = {
        "Jörg Alt_11_assignsubmission_file_/hw.py": GOOD,
        "Eva Neu_12_assignsubmission_file_hw.py": TRIPLES,
        "Gast_99_assignsubmission_file/hw.py": GOOD,
    }
    (tmp_path / "sheet.csv").write_text(
        "\ufeffID,Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        + "".join(f'Teilnehmer/in{k},N{k},abgegeben,,"60,00",-,\n' for k in (11, 12, 13))
    )
    room.run("--out", "out", "--worksheet", "sheet.csv", path=room.add("download.zip", download))
    header, first, second, absent = rows(tmp_path / "out/moodle.csv")
    assert header == rows(tmp_path / "sheet.csv")[0]
    assert (first[3], second[3], absent[3], second[5]) == ("60,00", "10,00", "", "-")
    assert "double: failed. breaks doubling" in second[6]
    assert "Gast_99_assignsubmission_file matches no participant" in room.errors


def test_gradescope(room):
    room.add("upload", {"a.py": TRIPLES, "b.py": "square = lambda n: n * n"})
    tests = json.loads(room.run("--format", "gradescope", path=room.folder / "upload"))["tests"]
    assert [(t["name"], t["score"], t["max_score"], t["status"], t["visibility"]) for t in tests] == [
        ("double", 0.5, 1, "failed", "visible"),
        ("square", 2, 2, "passed", "visible"),
    ]
    assert "three times" in tests[0]["output"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-e", "dubble"], "did you mean `double`"),
        (["-e", "double=-1"], "not negative"),
        (["nowhere"], "no such file"),
        (["--worksheet", "class/a.py"], "needs --out"),
        (["--worksheet", "class/a.py", "--out", "out"], "a.py:2"),
        (["--inputs", "class/a.py"], "not a file of inputs"),
    ],
)
def test_an_unusable_call_is_explained(room, options, words):
    room.add("a.py", GOOD)
    room.add("b.py", GOOD)
    room.run(*options)
    assert room.status == 2 and words in room.errors


def test_a_terminal_shows_progress(room, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("chalkproof.terminal.QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    room.add("a.py", GOOD)
    room.add("b.py", TRIPLES)
    assert "1 of 2 submissions pass" in room.run()
    assert "1/2" in room.errors
