"""How notes and evidence combine into the verdict on a claim."""

import pytest

SQUARE = r"""
# Algebra

Let $a, b \in \mathbb{R}$.

## The square {#square}

Source: slide 4.

Claim:
$$(a + b)^2 = a^2 + 2ab + b^2$$

## Counting

Only words.
"""
IMPORTS = """
from fractions import Fraction
from hypothesis import assume, strategies as st
from chalkproof import Certificate, assert_close, cross_check, exact, figure, instances
"""


def square_check(sign="+", options=""):
    return f"""{IMPORTS}
@cross_check("square", a=st.integers(0, 99), b=st.integers(0, 99), cases=20{options})
def squares(note, a, b):
    assert_close((a {sign} b) ** 2, note.formula().right(a=a, b=b))
"""


def test_plain_notes_give_pages_and_the_fixed_keys(report):
    run = report({"week1.md": SQUARE})
    assert run.status == 0
    fixed = {
        "id": "square",
        "verdict": "proved",
        "erratum": False,
        "uses": [],
        "cross_checks": [],
        "page": "square.md",
    }
    assert list(run.claims) == ["square"]
    assert fixed.items() <= run.claims["square"].items()
    for shown in (
        "slide 4",
        r"a, b \in \mathbb{R}",
        "## Derivation",
        "chalkproof report course --only square",
    ):
        assert shown in run.page("square.md")


def test_a_passing_cross_check_does_not_weaken_a_proof(report):
    claim = report({"notes.md": SQUARE, "checks.py": square_check()}).claims["square"]
    assert claim["verdict"] == "proved"
    assert claim["cross_checks"] == [{"name": "squares", "cases": 20, "passed": True}]


def test_a_part_that_only_samples_support_makes_the_claim_tested(report):
    run = report({"notes.md": SQUARE, "checks.py": square_check(options=', part="The code agrees."')})
    assert (run.status, run.claims["square"]["verdict"]) == (0, "tested")
    assert "**✓ proved** (symbolic)" in run.page("square.md")
    assert "**≈ tested** (cross-check): The code agrees." in run.page("square.md")


def test_a_failing_cross_check_fails_the_run_with_its_shrunk_input(report):
    run = report({"notes.md": SQUARE, "checks.py": square_check("-")})
    assert run.status == 1
    assert not run.claims["square"]["cross_checks"][0]["passed"]
    for shown in ("square: a check failed", "checks.py:7", "a = 1\n", "b = 1\n"):
        assert shown in run.output


@pytest.mark.parametrize(
    ("decorator", "body", "verdict", "status"),
    [
        ('exact("counting")', 'return Certificate(True, "Since.", p=Fraction(1, 2))', "proved", 0),
        ('exact("counting")', 'return Certificate(False, "Since.")', "refuted", 1),
        ('exact("counting")', "assert 1 > 2", "unchecked", 1),
        ('exact("counting", erratum=True)', 'return Certificate(False, "Since.")', "refuted", 0),
        ('exact("counting", erratum=True)', 'return Certificate(True, "Since.")', "proved", 1),
        ('instances("counting")', 'yield Certificate(True, "Since.", n=1)', "tested", 0),
        ('instances("counting")', 'yield from [Certificate(True, ""), Certificate(False, "")]', "refuted", 1),
        ('instances("counting")', "return []", "unchecked", 1),
        ('cross_check("counting")', "assume(False)", "unchecked", 1),
        ('cross_check("counting")', "return 1 > 2", "unchecked", 1),
        ('cross_check("counting")', "1 / 0", "unchecked", 1),
    ],
)
def test_python_evidence_alone(report, decorator, body, verdict, status):
    run = report(
        {"notes.md": SQUARE, "checks.py": f"{IMPORTS}\n@{decorator}\ndef evidence(note):\n    {body}\n"}
    )
    assert (run.status, run.claims["counting"]["verdict"]) == (status, verdict)


def test_a_failure_of_pytests_own_kind_is_a_failed_check(report):
    code = 'import pytest\n@cross_check("square", a=st.integers(0, 99))\ndef f(note, a):\n'
    code += "    with pytest.raises(ZeroDivisionError):\n        1 / (a > 2)\n"
    run = report({"notes.md": SQUARE, "checks.py": IMPORTS + code})
    assert run.status == 1
    assert "DID NOT RAISE" in run.output
    assert "a = 3\n" in run.output


def test_a_broken_figure_is_not_called_a_mismatch(report):
    run = report({"notes.md": SQUARE, "figures.py": IMPORTS + '@figure("square")\ndef f(note, fig): 1 / 0\n'})
    assert run.status == 1
    assert "square: a figure could not be drawn" in run.output


def test_a_silenced_claim_that_is_refuted_still_fails_and_is_named(report):
    run = report({"notes.md": "## Sum\n\n<!-- chalkproof: ignore -->\nClaim:\n$$1 + 1 = 3$$\n"})
    assert run.status == 1
    assert "sum: it is refuted" in run.output


def test_the_hypotheses_leave_out_names_that_play_no_part(report):
    page = report({"notes.md": SQUARE.replace("$a, b", r"$\eta, a, c, b")}).page("square.md")
    assert r"- Let $`a, b \in \mathbb{R}`$." in page


def test_a_proof_says_that_it_rests_on_a_tested_claim_at_any_depth(report):
    later = "## Middle\n\nBy [counting](#counting).\nClaim:\n$$1 + 1 = 2$$\n\n"
    later += "## Top\n\nBy [middle].\nClaim:\n$$2 > 1$$\n"
    checks = f'{IMPORTS}\n@instances("counting")\ndef few(note):\n    yield Certificate(True, "")\n'
    run = report({"a/notes.md": SQUARE, "a/checks.py": checks, "b/notes.md": later})
    assert (run.claims["top"]["verdict"], run.claims["top"]["uses"]) == ("proved", ["middle"])
    assert "This rests on [Counting](counting.md), which is only tested" in run.page("top.md")
    assert run.page("graph.svg").count('class="edge tested"') == 2


@pytest.mark.parametrize(("formula", "verdict", "status"), [("a + 1", "refuted", 0), ("a", "proved", 1)])
def test_an_erratum_is_expected_to_fail(report, formula, verdict, status):
    erratum = f"## Printed\n\nErratum:\n$$a = {formula}$$\n\n"
    erratum += "Correction: see [the square](#square).\n\nSlip: a typo.\n"
    run = report({"notes.md": f"{SQUARE}\n{erratum}"})
    assert (run.status, run.claims["printed"]["verdict"], run.claims["printed"]["erratum"]) == (
        status,
        verdict,
        True,
    )
    assert "**Correction:** see [the square](square.md)" in run.page("errata.md")
    assert "a typo" in run.page("errata.md")


def test_a_claim_that_does_not_bind_is_unchecked_and_fails(report):
    run = report({"notes.md": "## Loose\n\nClaim:\n$$q + q = 2q$$\n"})
    assert (run.status, run.claims["loose"]["verdict"]) == (1, "unchecked")
    assert "loose: it is unchecked" in run.output


def test_a_theorem_owns_its_proof_and_any_id_gives_a_safe_page(report):
    notes = r"""
        Let $a \in \mathbb{R}$.
        \begin{lemma}\label{../Index} Claim: $$a^2 \ge 0$$ \end{lemma}
        \begin{theorem}\label{thm:main} Squares are not negative. \end{theorem}
        \begin{proof} See \ref{../Index}. Claim: $$a^2 + 1 > 0$$ \end{proof}
    """
    claims = report({"notes.tex": notes}).claims
    assert claims["thm:main"]["uses"] == ["../Index"]
    assert [claim["page"] for claim in claims.values()] == ["Index-2.md", "thm-main.md"]


def test_a_suspect_step_outside_any_claim_fails_the_run_and_is_shown(report):
    run = report({"notes.md": "# Loose\n\n$$(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2$$\n"})
    assert (run.status, run.claims) == (1, {})
    assert "Line 3 is suspect" in run.page("topic-notes.md")
    assert "1 proved, 1 suspect" in run.page("index.md")
    assert "0 claims; 2 other steps: 1 proved, 1 suspect" in run.output


def test_only_checks_one_claim_and_writes_nothing(report):
    run = report({"notes.md": SQUARE + "\n## Wrong\n\nClaim:\n$$1 = 2$$\n"}, "--only", "square")
    assert (run.status, run.claims) == (0, None)
    assert "square: proved" in run.output


def test_a_picture_inside_the_course_is_published(report, tmp_path):
    (tmp_path / "secret.svg").write_text("<svg>secret</svg>")
    report({"notes.md": SQUARE + "\n![in](a.svg) ![out](../secret.svg) ![no](a%00.svg)\n", "a.svg": "<svg/>"})
    assert [path.read_text() for path in (tmp_path / "reports/html/figures").iterdir()] == ["<svg/>"]


def test_only_shows_the_findings_of_that_claim_alone(report):
    run = report({"notes.md": "## A\n\nClaim: $1 = 2$\n\n## B\n\nClaim: $3 = 4$\n"}, "--only", "b")
    assert run.status == 1
    assert "notes.md:7:11: error[refuted]" in run.output
    assert "notes.md:3" not in run.output
