import subprocess
import sys

import numpy as np
import pytest

from chalkproof import check_solution
from chalkproof.cli import main

TRIPLES = "def double(x):\n    return 3 * x\n"


def test_a_failure_names_the_claim_the_input_and_the_misconception(room):
    result = room.grade(path=room.add("a.py", TRIPLES))["a.py"]["double"]
    assert (result["claim"], result["page"]) == ("doubling", "reports/doubling.md")
    assert result["counterexample"] == "x = np.array([1.0])"
    assert result["message"] == "twice x is 3.0, but the claim gives 2.0"
    assert result["misconception"] == "That is three times x."
    assert result["score"] == 0.5
    text = room.run()
    assert all(words in text for words in ("Twice x is x + x.", "three times", "print(double(x))", "0.5/3"))


def test_a_misconception_must_explain_every_wrong_result(room):
    room.add("a.py", "def double(x):\n    return x + 2\n")
    assert room.grade()["a.py"]["double"]["misconception"] == ""


def test_a_drawn_input_is_shrunk(room):
    room.add("a.py", "def square(n):\n    return n * n + (n >= 10)\n")
    assert room.grade()["a.py"]["square"]["counterexample"] == "n = 10"


def test_changed_arguments_and_kept_state_fail(room):
    room.add("a.py", "def double(x):\n    x *= 2\n    return x\n")
    room.add("b.py", "def double(x, seen=[]):\n    seen.append(1)\n    return x + len(seen) * x\n")
    a, b = (entry["double"] for entry in room.grade().values())
    assert (a["status"], a["message"], a["score"]) == ("failed", "it changed its argument x", 0.67)
    assert b["status"] == "failed" and "earlier calls" in b["misconception"]


def test_an_exception_shows_only_the_students_lines(room):
    room.add(
        "a.py", "import numpy as np\ndef solve(x):\n    np.linalg.inv([[0]])\ndef double(x):\n    solve(x)\n"
    )
    assert room.grade()["a.py"]["double"]["message"].splitlines() == [
        "a.py, line 5: solve(x)",
        "a.py, line 3: np.linalg.inv([[0]])",
        "LinAlgError: Singular matrix",
    ]


def test_a_terminal_is_sent_no_control_character(room):
    room.add("a.py", "def double(x):\n    raise ValueError('\\x1b]0;title\\x07')\n")
    assert "title" in (text := room.run()) and "\x1b" not in text and "\x07" not in text


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("None", "must be an array"),
        ("x[:0]", "not (0,)"),
        ("x * np.nan", "finite"),
        ("['2']", "must be an array"),
    ],
)
def test_a_result_of_the_wrong_form_is_described(course, value, words):
    with pytest.raises(AssertionError) as caught:
        check_solution(eval(f"lambda x: {value}", {"np": np}), "double", course=course)
    assert words in str(caught.value)


def test_anything_that_numpy_reads_as_an_array_will_do(course, capsys):
    class Table:
        def __init__(self, x):
            self.x = x

        def __array__(self, *_, **__):
            return 2 * self.x

    check_solution(Table, "double", course=course)
    assert "passed" in capsys.readouterr().out


def test_students_can_check_a_function_of_their_own(course, capsys):
    def double(x):
        return (2 * x)[:, None]

    check_solution(double, course=course)
    assert capsys.readouterr().out == "double: passed\n"


def test_the_lines_to_paste_repeat_the_call_with_its_callbacks():
    source = "def gradient_descent(grad, w0, eta, steps):\n    return w0 - eta * grad(w0)\n"
    exec(source, namespace := {})
    with pytest.raises(AssertionError) as caught:
        check_solution(namespace["gradient_descent"])
    lines = str(caught.value).partition("run this")[2].partition("      returned")[0].splitlines()
    pasted = "\n".join([source, lines[0].strip(), *(line[16:] for line in lines[1:])])
    assert subprocess.check_output([sys.executable, "-c", pasted], text=True) == "[0.5]\n"
    assert "w is 0.5, but the claim gives 1.0" in str(caught.value)


def test_the_starter_file_holds_the_contracts_and_is_never_overwritten(room, tmp_path):
    call = ["exercise", "--course", str(room.course)]
    assert main(call) == 0
    starter = tmp_path / "solutions.py"
    assert "Return twice the vector x." in starter.read_text()
    starter.write_text(starter.read_text().replace("raise NotImplementedError", "return 2 * x", 1))
    assert main(call) == 2
    room.capsys.readouterr()
    entry = room.grade(path=starter)["solutions.py"]
    assert (entry["double"]["status"], entry["square"]["status"]) == ("passed", "missing")


def test_a_forgotten_return_is_named_and_breaks_no_claim(room):
    room.add("a.py", "def double(x): print(2 * x)")
    result = room.grade()["a.py"]["double"]
    assert (result["status"], result["claim"], result["broken"]) == ("failed", "", [])
    assert "`return`" in result["misconception"]


def test_the_link_to_a_claim_has_the_name_of_its_page(room):
    room.edit_course('"doubling"', '"thm:doubling"')
    assert room.grade(path=room.add("a.py", TRIPLES))["a.py"]["double"]["page"] == "reports/thm-doubling.md"
