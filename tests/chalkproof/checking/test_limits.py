"""Input past a limit costs only itself, and is refused for a stated reason before time or memory runs out."""

import pytest

from chalkproof import workers

LET = r"Let $a, b \in \mathbb{R}$, $n \in \mathbb{N}$ and $A \in \mathbb{R}^{n \times n}$." + "\n\n"
AFTER = "\n\nLet $c \\in \\mathbb{R}$.\nClaim: $c + c = 2c$\n"
SETTINGS = {"chalkproof.toml": "step-seconds = 10"}
NUMBERS = "limits on numbers and work"


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    monkeypatch.setattr(workers, "MEMORY_BYTES", 300 << 20)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        pytest.param(r"9^{9^{9^9}} = 1", NUMBERS, id="tower"),
        pytest.param(r"e^{e^{e^{e^{e^9}}}} = 1", NUMBERS, id="exponentials"),
        pytest.param(r"(10^9)! = 1", NUMBERS, id="factorial"),
        pytest.param(r"\binom{10^{12}}{10^{11}} = 1", NUMBERS, id="binomial"),
        pytest.param(r"\lfloor e^{10^9} \rfloor = 0", NUMBERS, id="floor"),
        pytest.param(r"\sum_{i=1}^{10^{12}} \frac{1}{i^2 + 1} = 1", NUMBERS, id="sum"),
        pytest.param(
            r"(a + b + n + 1)^{4000} = (1 + n + b + a)^{4000}", "no proof was found", id="expansion"
        ),
        pytest.param(r"\frac{d^{1000}}{da^{1000}} e^{a^2} = 0", "small number", id="derivative"),
        pytest.param("9" * 5_000 + " = 1", "digits", id="digits"),
        pytest.param("(" * 500 + "a" + ")" * 500 + " = a", "nested", id="500 brackets"),
        pytest.param("(" * 50_000 + "a" + ")" * 50_000 + " = a", "20,000", id="50,000 brackets"),
    ],
)
def test_a_formula(check, formula, reason):
    answer = check({"notes.tex": f"{LET}Claim:\n$${formula}$${AFTER}", **SETTINGS}, "--format", "json")
    assert answer.verdicts in (["unchecked", "proved"], ["tested", "proved"])
    assert reason in answer.steps[0]["reason"]


@pytest.mark.parametrize(
    ("text", "others", "message"),
    [
        pytest.param(r"\input{notes}", {}, "notes.tex includes itself", id="itself"),
        pytest.param(r"\input{b}", {"b.tex": r"\input{notes}"}, "includes itself", id="a cycle"),
        pytest.param(r"\def\p{\p} $\p = 1$", {}, r"\p never ends", id="a loop"),
        pytest.param(r"\def\p#1{\p{#1#1}} $\p a = 1$", {}, "50,000 tokens", id="doubling"),
    ],
)
def test_a_document(check, text, others, message):
    answer = check({"notes.tex": text + AFTER, **others}, "notes.tex")
    assert message in answer.out and ".tex:1:" in answer.out
    assert "1 proved" in answer.out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("big.md", "word " * 1_100_000, "5 MB"), ("deep.ipynb", "[" * 100_000, "nested too deeply")],
    ids=["size", "depth"],
)
def test_a_file(check, name, text, message):
    answer = check({name: text, "notes.md": AFTER})
    assert answer.status == 2 and f"{name}:1:" in answer.out and message in answer.out
    assert "1 proved" in answer.out
