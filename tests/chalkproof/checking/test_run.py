import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from chalkproof.checking import engine, tasks
from derive.latex import latex
from derive.outcome import Outcome

LET = "Let $a, b \\in \\mathbb{R}$.\n"
SQUARE = "Claim: $(a + b)^2 = a^2 + 2ab + b^2$\n\n"
CUBE = "Claim: $a^3 = a \\cdot a^2$\n\n"
JSON = ("--format", "json")
real_decide = engine.decide


def sabotage(monkeypatch, action, when=""):
    """Workers are forked, so they inherit this."""

    def decide(problem, patient):
        return action(problem) if when in latex(problem.goal) else real_decide(problem, patient)

    monkeypatch.setattr(engine, "decide", decide)


def spin(*_):
    while True:
        pass


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("fault", "reason"), [(spin, "in time"), (die, "was ended"), (len, "internal error")]
)
def test_a_lost_step_costs_only_itself_and_is_not_cached(check, monkeypatch, fault, reason):
    files = {"notes.md": LET + CUBE + SQUARE, "chalkproof.toml": "step-seconds = 1"}
    with monkeypatch.context() as patch:
        sabotage(patch, fault, when="a^3")
        answer = check(files, *JSON)
    assert (answer.status, answer.verdicts) == (0, ["unchecked", "proved"])
    assert reason in answer.steps[0]["reason"]
    assert check({}, *JSON).verdicts == ["proved", "proved"]


def test_a_lost_repair_search_leaves_the_refutation(check, monkeypatch):
    monkeypatch.setattr(engine, "find_repair", die)
    answer = check(LET + "Claim: $(a + b)^2 = a^2 + b^2$", *JSON)
    assert (answer.status, answer.verdicts) == (1, ["refuted"])


def test_an_unchanged_file_is_not_read_again(check, monkeypatch):
    first = check(LET + SQUARE + "Claim: $a - b = b + a$", *JSON)
    monkeypatch.setattr(tasks, "read_notes", die)
    assert check({}, *JSON) == first
    assert check({}, "--no-cache").status == 2


def test_after_an_edit_only_that_step_is_decided_and_the_others_move(check, monkeypatch):
    check(LET + SQUARE)
    sabotage(monkeypatch, lambda _: Outcome("tested", "decided afresh"))
    steps = check("# New\n\n" + LET + CUBE + SQUARE, *JSON).steps
    assert [(step["line"], step["verdict"]) for step in steps] == [(4, "tested"), (6, "proved")]


def test_no_cache_writes_nothing(check, tmp_path):
    check(LET + SQUARE, "--no-cache")
    assert not (tmp_path / "cache").exists()


def test_a_damaged_cache_gives_the_same_output(check, tmp_path):
    first = check(LET + SQUARE + "Claim: $(a + b)^2 = a^2 + b^2$")
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert entries and check({}) == first


def test_two_runs_at_once_share_a_cache(check, monkeypatch):
    alone = check(LET + SQUARE + CUBE, "--no-cache", *JSON)
    command = [sys.executable, "-m", "chalkproof", "check", *JSON]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [run.communicate()[0] for run in runs] == [alone.out] * 2
    sabotage(monkeypatch, die)
    assert check({}, *JSON) == alone


def test_a_setting_that_changes_no_step_still_counts(check):
    assert check(LET + "Claim: $a \\approx b$").status == 0
    assert check({"chalkproof.toml": "strict = true"}).status == 1


def test_proofs_are_not_missing_because_a_run_without_them_was_cached(check):
    check(LET + SQUARE)
    assert check({}, "-v", *JSON).steps[0]["proof"]


ABSOLUTE = "Claim: $|a| = a$\n"
USES_MACRO = LET + "Claim: $a + a = \\twice$\n"
RIGHT, WRONG = "\\newcommand{\\twice}{2a}\n", "\\newcommand{\\twice}{3a}\n"
PARENT = "\\documentclass{article}\n%s\\begin{document}\n\\input{notes}\n\\end{document}\n"


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (
            {"notes.md": LET + "Assume $a > 0$.\n" + ABSOLUTE},
            {"notes.md": LET + "Assume $b > 0$.\n" + ABSOLUTE},
        ),
        ({"notes.md": "Let $a > 0$.\n" + ABSOLUTE}, {"notes.md": "Let $a < 0$.\n" + ABSOLUTE}),
        (
            {"notes.md": LET + "Define $c = a^2$. Claim: $c \\ge 0$"},
            {"notes.md": LET + "Define $c = a^3$. Claim: $c \\ge 0$"},
        ),
        ({"notes.tex": "\\input{m}\n" + USES_MACRO, "m.tex": RIGHT}, {"m.tex": WRONG}),
        ({"notes.tex": "\\input{m}\n" + USES_MACRO}, {"m.tex": WRONG}),
        ({"notes.tex": USES_MACRO}, {"main.tex": PARENT % WRONG}),
        ({"notes.md": USES_MACRO, "m.sty": WRONG}, {"chalkproof.toml": 'macros = ["m.sty"]'}),
        ({"notes.md": USES_MACRO, "m.sty": RIGHT, "chalkproof.toml": 'macros = ["m.sty"]'}, {"m.sty": WRONG}),
    ],
    ids=[
        "hypothesis",
        "type",
        "definition",
        "include",
        "new include",
        "new parent",
        "settings",
        "macro file",
    ],
)
def test_the_cache_is_never_stale(check, before, change):
    notes = next(iter(before))
    assert check(before, notes).status == 0
    assert check(change, notes, *JSON).verdicts == ["refuted"]


def provable_only_with_lemmas(monkeypatch, when):
    def decide(problem):
        labels = tuple(lemma.label for lemma in problem.lemmas)
        return Outcome("proved", "it follows", used=labels) if labels else Outcome("tested", "no proof")

    sabotage(monkeypatch, decide, when)


def test_a_step_is_tried_again_with_the_proved_steps_before_it(check, monkeypatch):
    provable_only_with_lemmas(monkeypatch, when="a^3")
    assert check(LET + CUBE + SQUARE, *JSON).verdicts == ["tested", "proved"]
    assert check(LET + SQUARE + CUBE, *JSON).verdicts == ["proved", "proved"]


def test_a_cited_claim_helps_from_another_file_for_as_long_as_it_holds(check, monkeypatch):
    provable_only_with_lemmas(monkeypatch, when="a^3")
    citing = "# Cube\n" + LET + CUBE.replace("Claim:", "Claim, using [square]:")
    cited = "# Square {#square}\n" + LET + SQUARE
    [step, _] = check({"a.md": citing, "b.md": cited}, *JSON).steps
    assert (step["verdict"], set(step["used"])) == ("proved", {"square"})
    assert check({"b.md": cited.replace("2ab", "ab")}, *JSON).verdicts == ["tested", "refuted"]


def test_two_claims_cannot_prove_each_other(check, monkeypatch):
    provable_only_with_lemmas(monkeypatch, when="a^3")
    files = {
        f"{own}.md": f"# {own}\n" + LET + CUBE.replace("Claim:", f"Claim, using [{other}]:")
        for own, other in (("hen", "egg"), ("egg", "hen"))
    }
    assert check(files, *JSON).verdicts == ["tested", "tested"]


def test_a_proof_from_a_tested_claim_says_so(check, monkeypatch):
    provable_only_with_lemmas(monkeypatch, when="a^3")
    citing = "# Later\n" + LET + CUBE.replace("Claim:", "Claim, using [first]:")
    steps = check({"a.md": "# First\n" + LET + CUBE, "b.md": citing}, *JSON).steps
    assert steps[1]["reason"] == "it follows, given [first], which is only tested"


def test_the_number_of_workers_does_not_change_the_output(check):
    files = {f"{number}.md": LET + SQUARE + f"Claim: $a + {number} = a$\n" for number in range(4)}
    assert check(files, "--no-cache", "-v", "-j", "1") == check({}, "--no-cache", "-v", "-j", "3")


def test_notes_are_not_changed(check):
    notes = LET + "Claim: $a - b = b + a$"
    check(notes, "--diff")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"notes.md": notes}


def test_a_citation_of_an_absent_claim_is_pointed_out(check, monkeypatch):
    provable_only_with_lemmas(monkeypatch, when="a^3")
    [step] = check(LET + CUBE.replace("Claim:", "Claim, using [elsewhere]:"), *JSON).steps
    assert (step["verdict"], step["help"]) == ("tested", "[elsewhere] is no claim in the files of this call")
