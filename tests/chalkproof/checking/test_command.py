import json
import re
from pathlib import Path

import pytest

from chalkproof.checking.discovery import find_notes

LET = "Let $a, b \\in \\mathbb{R}$.\n"
TRUE = "Claim:\n$$(a + b)^2 = a^2 + 2ab + b^2$$\n"
FALSE = "Claim:\n$$(a - b)^2 = a^2 + 2ab + b^2$$\n"
JSON = ("--format", "json")


def test_a_finding_underlines_the_wrong_term_and_shows_both_sides(check):
    answer = check(LET + FALSE)
    headline, source, underline, *notes = answer.out.splitlines()
    assert answer.status == 1
    assert headline.startswith("notes.md:3:13: error[refuted]: ")
    assert source[slice(*re.search(r"\^+", underline).span())] == "+ 2ab"
    labels = [note.split("= ", 1)[1].split(":")[0] for note in notes[:-2]]
    assert labels == ["read as", "counterexample", "left side", "right side", "proved repair"]
    assert notes[-1] == "1 step in 1 file: 1 refuted"


def test_json_has_the_fixed_keys(check):
    proved, refuted = check(LET + TRUE + FALSE + "Claim: $1 + 1 = 3$\n", *JSON).steps[:2]
    assert (proved["path"], proved["line"], proved["counterexample"], proved["repair"]) == (
        "notes.md",
        3,
        None,
        None,
    )
    assert (set(refuted["counterexample"]), refuted["repair"]) == ({"a", "b"}, "a^2 - 2ab + b^2")
    assert check({}, *JSON).steps[2]["counterexample"] == {}


def test_proofs_are_shown_only_when_asked_for(check):
    assert check(LET + TRUE) == (0, "1 step in 1 file: 1 proved\n", "")
    assert "= proof:" in check({}, "-v").out


def test_github_annotations_escape_their_text(check):
    first, _ = check({"a,b.md": LET + FALSE}, "--format", "github").out.splitlines()
    assert first.startswith("::error file=a%2Cb.md,line=3,col=19,endColumn=24,title=chalkproof%3A refuted")
    assert "%0Aproved repair: a^2 - 2ab + b^2" in first


def test_notes_cannot_drive_the_terminal(check):
    assert "\x1b" not in check(LET + FALSE.replace("$$\n", "$$ \x1b[2J\n")).out


def test_a_clash_of_shapes_is_refuted(check):
    notes = "Let $m, N \\in \\mathbb{N}$ and $X \\in \\mathbb{R}^{m \\times N}$.\nClaim: $X X = X$\n"
    [step] = check(notes, *JSON).steps
    assert step["verdict"] == "refuted"
    assert "shape" in step["reason"]


@pytest.mark.parametrize(
    "unchecked",
    [
        "Assume the numbers are as in the lecture.\n" + FALSE,
        "Assume $a > 1$ and $a < 0$.\n" + TRUE,
        "Claim:\n$$z^2 \\ge 0$$\n",
    ],
)
def test_an_unchecked_claim_fails_only_when_strict(check, unchecked):
    lenient = check(LET + unchecked)
    assert (lenient.status, check({}, "--strict").status) == (0, 1)
    assert "warning" in lenient.out
    assert check({"chalkproof.toml": "strict = true"}).status == 1


def test_an_erratum_fails_only_if_it_is_true(check):
    assert check(LET + FALSE.replace("Claim", "Erratum")).status == 0
    assert check({}, "--diff").out == ""
    assert check(LET + TRUE.replace("Claim", "Erratum")).status == 1


def test_a_comment_silences_one_formula(check):
    silenced = LET + FALSE.replace("Claim:", "<!-- chalkproof: ignore -->\nClaim:")
    assert check(silenced).status == 0
    assert [step["fails"] for step in check(silenced + FALSE, *JSON).steps] == [False, True]


def test_a_baseline_accepts_old_findings_wherever_they_move(check):
    accepted = ("--baseline", "accepted.json")
    assert (
        check({"notes.md": LET + FALSE, "more.md": LET + FALSE}, *accepted, "--update-baseline").status == 0
    )
    assert check("# Moved down\n\n" + LET + FALSE, "notes.md", *accepted, "--update-baseline").status == 0
    assert check(LET + TRUE + FALSE, *accepted).status == 0
    assert check(LET + FALSE + FALSE, *accepted).status == 1


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ("{", "b.json:1: is damaged"),
        ("[]", "not a baseline"),
        ('{"version": 9, "findings": []}', "version 9"),
    ],
)
def test_a_file_that_is_no_baseline_is_refused_and_kept(check, stored, message):
    answer = check({"notes.md": LET + FALSE, "b.json": stored}, "--baseline", "b.json", "--update-baseline")
    assert (answer.status, Path("b.json").read_text()) == (2, stored)
    assert message in answer.err


def test_an_unusable_file_does_not_stop_the_others(check):
    files = {"notes.md": LET + TRUE, "broken.ipynb": "{", "slides.pdf": b"%PDF"}
    answer = check(files, *files, "gone.md", *JSON)
    assert (answer.status, answer.verdicts) == (2, ["proved"])
    notices = {notice["path"]: notice["message"] for notice in json.loads(answer.out)["notices"]}
    assert list(notices) == ["broken.ipynb", "slides.pdf", "gone.md"]
    assert "Markdown" in notices["slides.pdf"]
    assert check({}, *files).out.endswith("1 step in 1 file: 1 proved; 2 files could not be read\n")


def test_a_folder_without_notes_is_an_error(check):
    answer = check({"slides.pdf": b"%PDF"})
    assert answer.status == 2
    assert "no notes here" in answer.err


def test_hidden_generated_and_excluded_files_are_skipped(check):
    skipped = [".git/a.md", "reports/page.md", "week1/drafts/a.md", "exams/a.md"]
    files = dict.fromkeys(skipped, LET + FALSE) | {"reports/.chalkproof-report.json": "{}"}
    files |= {"week1/notes.md": LET + TRUE, "week1/claims.json": "the lecturer's own"}
    answer = check(files | {"chalkproof.toml": 'exclude = ["drafts/", "./exams/*.md"]'}, *JSON)
    assert [step["path"] for step in answer.steps] == ["week1/notes.md"]


def test_an_included_file_is_checked_once_and_in_its_place(check):
    main = "\\documentclass{article}\n\\begin{document}\n" + LET + "\n\\input{part}\n\\end{document}\n"
    steps = check({"main.tex": main, "part.tex": FALSE}, *JSON).steps
    assert [(step["path"], step["line"], step["verdict"]) for step in steps] == [("part.tex", 2, "refuted")]


def test_a_new_victim_of_an_accepted_slip_is_shown(check):
    notes = LET + "Define $c = a - b$.\nClaim: $c^2 = a^2 + 2ab + b^2$\n\n"
    check(notes, "--baseline", "b.json", "--update-baseline")
    answer = check(notes + "Claim: $c^3 = a^3 + 3 a^2 b + 3 a b^2 + b^3$\n", "--baseline", "b.json")
    assert answer.status == 1
    assert answer.out.startswith("notes.md:5:")


def test_only_findings_count_as_silenced(check):
    chain = "<!-- chalkproof: ignore -->\nClaim: $a + a = 2a = 3a$\n"
    assert check(LET + chain).out == "2 steps in 1 file: 1 proved, 1 refuted (1 silenced)\n"


def test_warnings_and_errors_come_in_the_order_of_the_file(check):
    printed = check(LET + FALSE + "\nClaim: $q = q$\n\n" + FALSE).out
    assert re.findall(r"^notes.md:(\d)", printed, re.MULTILINE) == ["3", "5", "8"]


def test_the_underline_allows_for_wide_characters(check):
    _, source, underline, *_ = check(LET + "\n損失. Claim: $a + a = 3a$\n").out.splitlines()
    assert underline.index("^") == source.index("3a") + len("損失")


def test_a_baseline_holds_in_another_checkout_and_forgets_deleted_files(check, monkeypatch, tmp_path):
    files = {"notes.tex": "\\input{../outside}\n", "../outside.tex": "", "old.md": LET + FALSE}
    check(files, "--baseline", "b.json", "--update-baseline")
    monkeypatch.chdir(Path.cwd().rename(tmp_path / "moved"))
    assert "warning" in check({}).out
    assert "warning" not in check({}, "--baseline", "b.json").out
    Path("old.md").unlink()
    check({}, "--baseline", "b.json", "--update-baseline")
    assert [entry["path"] for entry in json.loads(Path("b.json").read_text())["findings"]] == ["notes.tex"]


def test_a_finding_in_a_notebook_names_its_cell(check):
    cells = [{"cell_type": "code", "source": "x = 1"}, {"cell_type": "markdown", "source": LET + FALSE}]
    answer = check({"notes.ipynb": json.dumps({"cells": cells}, indent=1)})
    assert answer.out.splitlines()[0].endswith("(in cell 2)")
    assert check({}, *JSON).steps[0]["cell"] == 2


def test_a_folder_that_is_named_is_the_project_of_all_its_notes(tmp_path):
    (tmp_path / "week1").mkdir()
    (tmp_path / "week1/notes.tex").write_text(r"\input{../macros}")
    assert [settings.root for settings in find_notes([tmp_path]).values()] == [tmp_path.resolve()]
