"""Stored inputs, the cache, interruptions, mistakes in a course, and clusters."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from chalkproof.grading import scheduling, worker

GOOD = "def square(n):\n    return n * n\n"


@pytest.fixture
def graded(monkeypatch):
    """The names of the files that reach a worker."""
    names = []
    monkeypatch.setattr(scheduling, "grade_job", lambda job: names.extend(job.files) or worker.grade_job(job))
    return names


def test_a_second_run_grades_only_what_changed(room, graded):
    for name in "abc":
        room.add(f"{name}.py", GOOD)
    first = room.grade("-j", 1)
    assert room.grade("-j", 1) == first
    room.add("b.py", GOOD + "    \n")
    room.grade("-j", 1)
    assert graded == ["a.py", "b.py", "c.py", "b.py"]
    room.grade("-j", 1, "--seed", 1)
    assert len(graded) == 7


def test_stored_inputs_outlast_the_seed(room, tmp_path):
    room.add("a.py", GOOD)
    room.run("--inputs", "one.json")
    room.run("--inputs", "again.json", "--no-cache")
    room.run("--inputs", "two.json", "--seed", 1)
    one, again, two = (
        json.loads((tmp_path / f"{name}.json").read_text()) for name in ("one", "again", "two")
    )
    assert one == again and one["exercises"] != two["exercises"] and one["version"] == 1
    drawn = one["exercises"]["square"][0]["data"]["n"]
    room.add("a.py", f"def square(n):\n    return n * n * (n != {drawn})\n")
    assert room.grade("--seed", 1)["a.py"]["square"]["status"] == "passed"
    assert room.grade("--seed", 1, "--inputs", "one.json")["a.py"]["square"]["status"] == "failed"


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_resumes(room, tmp_path, graded, stop):
    room.add("a.py", GOOD)
    room.add("b.py", "import time\ndef square(n):\n    time.sleep(1000)\n")
    program = "import signal, chalkproof.cli as c; signal.signal(2, signal.default_int_handler); c.main()"
    options = ["--seconds", "5000"]
    call = [sys.executable, "-c", program, "grade", room.folder, "--course", room.course, "-j", "2", *options]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: len(list(tmp_path.glob("cache/*/grade/" + "?" * 64))) == 2)  # Inputs, and a.py.
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(stop)
        assert "Traceback" not in run.stderr.read()
    wait_until(lambda: all(map(is_gone, descendants)))
    room.add("b.py", GOOD)
    room.grade("-j", 1, *options)
    assert graded == ["b.py"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("lambda n: n * n", "lambda n: n + n", "the reference of square breaks `is_the_product`"),
        ("assert_close(area, n * n)", "assert_close(area, m * n)", "NameError"),
        ("def is_the_product(n, area)", "def is_the_product(n, area, other)", "`other` is no input"),
        ('@square.property("squaring")', "", "has no property"),
        ('"square(n)"', '"square"', "should look like"),
    ],
)
def test_a_mistake_in_the_course_stops_the_run_and_fails_no_student(room, old, new, words):
    room.edit_course(old, new)
    room.add("a.py", GOOD)
    assert room.run() == ""
    assert room.status == 2 and "exercises.py" in room.errors and words in room.errors


def test_a_cluster_that_loses_a_worker_gives_the_same_grades(room):
    distributed = pytest.importorskip("distributed")
    for k in range(8):
        room.add(f"{k}.py", f"import time\ntime.sleep(0.2)\ndef square(n):\n    return n * n + {k % 2}\n")
    shape = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**shape, silence_logs=50) as cluster:
        victim = cluster.workers[0].pid

        def kill_midway():
            wait_until(lambda: len(psutil.Process(victim).children(recursive=True)) == 2)
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill_midway)
        killer.start()
        results = room.grade("--scheduler", cluster.scheduler_address, "--no-cache")
        killer.join()
        assert cluster.workers[0].pid != victim
    assert [entry["square"]["status"] for entry in results.values()] == ["passed", "failed"] * 4
    assert results == room.grade("--no-cache")


def test_an_unseeded_generator_gives_the_same_result_each_run(room):
    room.add("a.py", "import numpy as np\ndef square(n): return np.random.default_rng().random()")
    assert room.grade("--no-cache") == room.grade("--no-cache")


def test_stored_inputs_of_other_exercises_are_kept(room, tmp_path):
    room.add("a.py", GOOD)
    theirs = {"cube": [{"data": {"n": 3}, "origin": None}]}
    (tmp_path / "inputs.json").write_text(json.dumps({"version": 1, "seed": 0, "exercises": theirs}))
    room.run("--inputs", "inputs.json", "-e", "square")
    stored = json.loads((tmp_path / "inputs.json").read_text())["exercises"]
    assert list(stored) == ["cube", "square"] and stored["cube"] == theirs["cube"]


def test_one_file_of_exercises_may_import_another(room):
    room.edit_course("", "")
    (room.course / "exercises_more.py").write_text("from exercises import square\n")
    room.add("a.py", GOOD)
    assert room.grade()["a.py"]["square"]["status"] == "passed"


def test_patience_stretches_the_limits_of_one_exercise(room):
    room.edit_course("points=2,", "patience=100,")
    slow = "from time import sleep\ndouble = lambda x: sleep(0.4)\nsquare = lambda n: sleep(0.4) or n * n\n"
    entry = room.grade("--seconds", 1, path=room.add("a.py", slow))["a.py"]
    assert (entry["double"]["status"], entry["square"]["status"]) == ("timeout", "passed")
