"""A course that is unusable gets a message with its place, and exit status 2."""

import pytest

CLAIM = "## {}\n\n{}\nClaim:\n$$1 + 1 = 2$$\n\n"
NOTES = CLAIM.format("One", "Sums.")


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        (
            CLAIM.format("One", "See [it](#onee)."),
            "notes.md:3: unknown id `onee`: no section has it; did you mean `one`?",
        ),
        (NOTES + NOTES, "notes.md:7: the id `one` is repeated; it is first used at course/notes.md:1"),
        (
            CLAIM.format("A", "By [b].") + CLAIM.format("B", "By [a]."),
            "notes.md:3: these claims use each other in a cycle: a → b → a",
        ),
    ],
)
def test_mistakes_in_the_notes(report, notes, message):
    run = report({"notes.md": notes})
    assert (run.status, run.claims) == (2, None)
    assert message in run.output


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:\n", "checks.py:2: SyntaxError"),
        ("import no_such_library\n", "checks.py:2: ModuleNotFoundError"),
        ("raise SystemExit(0)\n", "checks.py:2: SystemExit"),
        ("@exact\ndef f(note): ...\n", "checks.py:2: TypeError: @exact takes the id of a claim"),
        ('@exact("two")\ndef f(note): ...\n', "checks.py:2: unknown id `two`"),
        ('@exact("one")\ndef f(note):\n    return True\n', "checks.py:2: TypeError: expected a Certificate"),
        (
            '@exact("one")\ndef f(note):\n    return Certificate(True, "", w=[0.1])\n',
            "0.1, which is not exact",
        ),
        ('@cross_check("one")\ndef f(note):\n    misspelt()\n', "checks.py:4: NameError"),
        ("import pytest\npytest.importorskip('no_such_library')\n", "checks.py:3: Skipped"),
        (
            '@cross_check("one", x=3)\ndef f(x): ...\n',
            "checks.py:2: TypeError: the function must be declared as `f(note, x)`",
        ),
        ('@cross_check("one")\ndef f(note):\n    note["onee"]\n', "checks.py:4: unknown id `onee`"),
        ('@derivation("one")\ndef f():\n    return 1\n', "checks.py:2: TypeError: expected a derivation"),
        (
            '@cross_check("one", x=3)\ndef f(note, x): ...\n',
            "checks.py:2: TypeError: no input could be drawn",
        ),
    ],
)
def test_mistakes_in_the_python(report, code, message):
    run = report(
        {
            "notes.md": NOTES,
            "checks.py": f"from chalkproof import Certificate, cross_check, derivation, exact\n{code}",
        }
    )
    assert (run.status, run.claims) == (2, None)
    assert message in run.output
    assert "Traceback" not in run.output


def test_a_misspelt_topic(report):
    run = report({"pca/notes.md": NOTES, "chalkproof.toml": 'topics = ["pcaa"]'})
    assert run.status == 2
    assert "names `pcaa`, which has no notes; did you mean `pca`?" in run.output


def test_a_folder_without_notes(report):
    run = report({"data.csv": ""})
    assert run.status == 2
    assert "holds no notes" in run.output


def test_an_unusable_run_leaves_the_earlier_reports(report):
    before = report({"notes.md": NOTES})
    after = report({"more.md": NOTES})
    assert (before.status, after.status) == (0, 2)
    assert after.claims == before.claims


def test_a_crash_costs_only_its_own_check(report):
    code = 'import os\nfrom chalkproof import exact\n@exact("one")\ndef crash(note):\n    os._exit(3)\n'
    run = report({"notes.md": NOTES + CLAIM.format("Two", ""), "checks.py": code})
    assert run.status == 1
    assert "one: a check did not finish" in run.output
    assert [claim["verdict"] for claim in run.claims.values()] == ["unchecked", "proved"]


def test_each_topic_imports_its_own_helpers(report):
    code = 'from chalkproof import *\nimport helpers\n@exact("{0}")\n'
    code += 'def f(note):\n    return Certificate(helpers.NAME == "{0}", "")\n'
    files = {}
    for name in ("a", "b"):
        files |= {
            f"{name}/notes.md": f"## {name}\n",
            f"{name}/helpers.py": f"NAME = {name!r}\n",
            f"{name}/checks.py": code.format(name),
        }
    assert [claim["verdict"] for claim in report(files).claims.values()] == ["proved", "proved"]
