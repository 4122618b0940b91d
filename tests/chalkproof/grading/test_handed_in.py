"""What students really hand in."""

import io
import zipfile

GOOD = "def double(x):\n    return 2 * x\n"
NUMPY = "import numpy as np\ndef double(x):\n    return np.add(x, x)\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_good_function_passes_whatever_surrounds_it(room):
    handed_in = {
        "prints.py": f"{GOOD}print(double(2))\nname = input('Name? ')\nprint(name)\nexit()",
        "main.py": f"{GOOD}if __name__ == '__main__':\n    while True: pass",
        "syntax.py": f'def other(:\n    pass\nTEXT = """\nnot code\n"""\n{GOOD}print "hello"',
        "slow.py": f"while True: pass\n{GOOD}",
        "many_slow.py": "TWO = 2\n" + "while True: pass\n" * 12 + "def double(x):\n    return TWO * x",
        "crashes.py": f"import os\nos._exit(1)\n{GOOD}",
        "shadowed.py": f"{GOOD}double = double(21)",
        "compared.py": f"{GOOD}from numpy import double",
        "assigned.py": "double = lambda x: [2 * entry for entry in x]",
        "unused_library.py": "import nowhere, numpy as np\ndef double(x: nowhere.T):\n return np.add(x, x)",
        "windows.py": b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode(),
        "latin.py": f"# Jos\xe9\n{GOOD}".encode("latin-1"),
        "pasted.py": "def double(x):\n\xa0\xa0\xa0\xa0η = 3 \u2212 1\n\xa0\xa0\xa0\xa0return η * x",
        "magics.ipynb": [
            "%matplotlib inline\n!pip install numpy\nimport numpy as np\nfiles = !ls\nnp.add?",
            "def double(x):\n    return 0",
            "1 / 0",
            "%%time\ndef double(x):\n    display(x)\n    return np.add(x, x)",
            "%%bash\necho hello world",
            "from chalkproof import check_solution\ncheck_solution(double)",
        ],
        "pylab.ipynb": ["%pylab inline", "def double(x):\n    return np.add(x, array(x))"],
        "modulo.ipynb": ["%matplotlib inline\ndef double(x):\n    return x * (5\n        %len('abc'))"],
        "runs": {"a.ipynb": ["%run two.py", "double = lambda x: TWO * x"], "two.py": "TWO = 2"},
        "versions": {"a_old.py": "def double(x): return 0", "final.py": GOOD},
        "recursive.py": "def double(x, n=2000):\n    return double(x, n - 1) if n else 2 * x",
        "indented.ipynb": ["  def double(x):\n    return 2 * x"],
        "folder": {
            "main.py": "from helpers.sums import add\ndef double(x):\n    return add(x, x)",
            "helpers/sums.py": "input()\ndef add(a, b):\n    return a + b",
            ".ipynb_checkpoints/double.py": "def double(x): return 0",
            "test_it.py": "while True: pass",
        },
        "data": {
            "work/a.py": "TWO = int(open('two.txt').read())\ndouble = lambda x: TWO * x",
            "work/two.txt": "2",
        },
        "own_numeric": {
            "a.py": "from numeric import twice as double",
            "numeric.py": "twice = lambda x: 2 * x",
        },
        "starter_too": {"a.py": "def double(x):\n    raise NotImplementedError", "b.py": GOOD},
        "mac.zip": {"hw/a.ipynb": [NUMPY], "__MACOSX/hw/._a.ipynb": b"\0\5", "hw/.DS_Store": b"\0"},
        "nested.zip": {"inner.zip": zipped({"hw\\a.py": GOOD})},
    }
    for name, content in handed_in.items():
        room.add(name, content)
    room.add(".DS_Store", b"\0")
    results = room.grade("--seconds", 2)
    assert {name: entry["double"]["status"] for name, entry in results.items()} == dict.fromkeys(
        handed_in, "passed"
    )
    assert room.status == 0
    assert results["slow.py"]["notes"] == [
        "slow.py, line 1 was left out: it was still running after 0.2 s of CPU time"
    ]
    assert (
        "magics.ipynb, cell 4, line 1 was left out: ZeroDivisionError: division by zero"
        in results["magics.ipynb"]["notes"]
    )


def test_plots_are_drawn_and_not_shown(room):
    drawing = "plt.plot(x); plt.title('x'); plt.show(); len(x) > 1 or plt.savefig('x.png'); plt.close()"
    room.add("a.py", f"import matplotlib.pyplot as plt\ndef double(x):\n    {drawing}\n    return 2 * x")
    assert room.grade()["a.py"]["double"]["message"] == ""


def test_an_absent_function_is_explained(room):
    handed_in = {
        "misspelt.py": ("def Doubel(x):\n    return 2 * x", "missing", "`Doubel`"),
        "method.py": ("class A:\n    def double(self, x):\n        return 2 * x", "missing", "top level"),
        "library.py": ("from numpy import double", "missing", ""),
        "syntax.py": ("\n\ndef double(x)\n    return 2 * x", "error", "syntax.py, line 3"),
        "cause.py": ("TWO = 1 / 0\ndef double(x):\n    return TWO * x", "error", "because cause.py, line 1"),
    }
    for name, (content, _, _) in handed_in.items():
        room.add(name, content)
    results = room.grade()
    for name, (_, status, words) in handed_in.items():
        assert results[name]["double"]["status"] == status, name
        assert words in results[name]["double"]["message"], name
    assert room.status == 1


def test_a_missing_library_is_the_instructors_to_fix(room):
    room.add("a.py", "import nowhere_to_be_had as lib\ndef double(x):\n    return lib.add(x, x)")
    room.add("b.py", "def double(x):\n    import nowhere_to_be_had")
    room.add("c.py", "def double(x):\n    import numpy.nowhere")
    a, b, c = room.grade().values()
    assert (a["score"], b["score"], c["score"]) == (None, None, 0)
    assert "`nowhere_to_be_had` is not installed here, and 2 submissions need it" in room.errors


def test_unusable_files_cost_only_their_submission(room, tmp_path):
    handed_in = {
        "essay.pdf": (b"%PDF", "no .py file"),
        "cut.ipynb": ('{"cells": [', "not a valid notebook"),
        "wide.py": (GOOD.encode("utf-16"), "save it as UTF-8"),
        "cut.zip": (zipped({"a.py": GOOD})[:40], "cannot be unpacked"),
        "escapes.zip": ({"../../escaped.py": GOOD}, "outside its folder"),
        "absolute.zip": ({str(tmp_path / "escaped.py"): GOOD}, "outside its folder"),
        "huge.zip": ({"a.py": GOOD, "zeros": bytes(51 * 2**20)}, "more than 50 MB"),
        "many.zip": ({f"{k}.py": "" for k in range(1001)}, "1000 files"),
        "deep.zip": ({"a/" * 30 + "a.py": GOOD}, "nested"),
        "clash.zip": ({"a.py": GOOD, "a.py/b.py": ""}, "cannot be unpacked"),
        "linked": ({"readme.txt": ""}, "no .py file"),
    }
    for name, (content, _) in handed_in.items():
        room.add(name, content)
    (room.folder / "linked/a.py").symlink_to(room.add("good.py", GOOD))
    results = room.grade()
    assert results["good.py"]["double"]["status"] == "passed"
    assert not list(tmp_path.rglob("escaped.py"))
    for name, (_, words) in handed_in.items():
        assert results[name]["score"] == 0
        assert words in " ".join([*results[name]["notes"], results[name]["double"]["message"]]), name


def test_a_longer_name_gets_a_hint(room):
    room.add("a.py", "def test_double(): pass\ndef compute_the_double(x): return 2 * x")
    assert "`compute_the_double`" in room.grade()["a.py"]["double"]["message"]


def test_numbered_files_from_canvas_are_all_kept(room):
    room.add("doe_1_91_part-1.py", GOOD)
    room.add("doe_1_92_part-2.py", "square = lambda n: n * n")
    assert room.grade()["doe_1_91_part-1.py"]["score"] == 3


def test_numbered_names_are_not_taken_for_a_canvas_download(room):
    room.add("hw_2026_1_ann.py", GOOD)
    room.add("hw_2026_1_bob.py", GOOD)
    assert list(room.grade()) == ["hw_2026_1_ann.py", "hw_2026_1_bob.py"]
