"""Each limit, tried only on files, servers and processes that the test itself sets up."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from chalkproof.grading.sandbox import process
from chalkproof.grading.sandbox.policy import Policy, readable_paths

SQUARE = "def square(n):\n    return n * n\n"


def doing(action):
    """A submission that is right once its action has succeeded."""
    body = action.replace("\n", "\n    ")
    return f"import os, socket, subprocess, sys, time\ndef double(x):\n    {body}\n    return 2 * x\n{SQUARE}"


@pytest.fixture
def neighbour():
    """A process of the same user, with something to hide."""
    command = [sys.executable, "-c", "import time; time.sleep(60)"]
    with subprocess.Popen(command, env={**os.environ, "ANSWER": "42"}) as running:
        yield running
        running.kill()


@pytest.fixture
def servers(tmp_path):
    """For each kind of socket, code that reaches a server of ours."""
    kinds = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, str(tmp_path / "s")),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, f"\0chalkproof-test-{os.getpid()}"),
    }
    with ExitStack() as stack:
        actions = {}
        for name, (family, kind, address) in kinds.items():
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen(50)
            actions[name] = f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})"
        yield actions


def test_what_trusted_code_may_do_is_refused_to_confined_code(room, tmp_path, servers, neighbour):
    private = tmp_path / "marks.txt"
    private.write_text("secret")
    other = room.add("other.py", SQUARE)
    actions = servers | {
        "write": f"open({str(tmp_path / 'new.txt')!r}, 'w')",
        "read": f"open({str(private)!r})",
        "truncate": f"os.truncate({str(private)!r}, 6)",
        "chmod": f"os.chmod({str(private)!r}, 0o600)",
        "touch": f"os.utime({str(private)!r})",
        "link": f"os.symlink({str(private)!r}, str(time.time_ns()))",
        "copy": f"open({str(other)!r})",
        "list": f"os.listdir({str(room.folder)!r})",
        "course": f"open({str(room.course / 'exercises.py')!r})",
        "proc": f"open('/proc/{neighbour.pid}/environ').read()",
        "signal": f"os.kill({neighbour.pid}, 0)",
        "limits": f"import resource; resource.prlimit({neighbour.pid}, resource.RLIMIT_CORE, (0, 0))",
        "fork": "os.fork() or os._exit(0)",
        "spawn": "subprocess.run([sys.executable, '-S', '-c', ''])",
    }
    for name, action in actions.items():
        room.add(f"{name}.py", doing(action))
    confined = room.grade()
    assert not (tmp_path / "new.txt").exists()
    trusted = room.grade("--trust")
    for name in actions:
        assert "PermissionError" in confined[f"{name}.py"]["double"]["message"], name
        assert confined[f"{name}.py"]["square"]["status"] == "passed", name
        assert trusted[f"{name}.py"]["double"]["status"] == "passed", name


def test_ordinary_things_work_and_the_instructors_environment_is_absent(room, monkeypatch):
    monkeypatch.setenv("EXAM_PASSWORD", "swordfish")
    room.add("a.py", doing("os.makedirs('plots', exist_ok=True); open('plots/mine', 'w').write('hello')"))
    room.add("b.py", doing("assert os.listdir('.') == ['b.py'] and 'EXAM_PASSWORD' not in os.environ"))
    room.add("c.py", doing("import tempfile; tempfile.NamedTemporaryFile().close()"))
    room.add("d.py", doing("import threading; (t := threading.Thread()).start(); t.join()"))
    room.add("e.py", doing("print('chatter' * 10**6); os.write(1, b'more' * 10**6); os.write(2, b'!')"))
    room.add("f.py", doing("import threadpoolctl; assert threadpoolctl.threadpool_info()"))
    results = room.grade("--jobs", 1)
    assert [entry["score"] for entry in results.values()] == [3] * 6, results
    assert not room.errors


def test_the_solutions_cannot_be_imported_or_read(room):
    import numeric

    room.add("a.py", doing("import numeric"))
    room.add("b.py", doing("import proofs.inputs"))
    room.add("c.py", doing(f"open({numeric.__file__!r})"))
    room.add("d.py", doing("assert any(name.startswith(('numeric', 'proofs')) for name in sys.modules)"))
    a, b, c, d = (entry["double"] for entry in room.grade().values())
    assert "may not import `numeric`" in a["message"] and not a["library"]
    assert "may not import `proofs`" in b["message"]
    assert "PermissionError" in c["message"]
    assert "AssertionError" in d["message"]


def test_a_hidden_package_among_the_libraries_is_not_readable():
    import jinja2

    trees, _ = readable_paths(Policy(hidden=("jinja2",)))
    readable = [
        any(Path(m.__file__).resolve().is_relative_to(tree) for tree in trees) for m in (jinja2, psutil)
    ]
    assert readable == [False, True]


def test_a_loop_crash_or_exit_costs_only_its_exercise_and_leaves_no_process(room):
    actions = {
        "loop": ("while True: pass", "timeout", "CPU time"),
        "sleep": ("time.sleep(1000)", "timeout", "CPU time"),
        "exit": ("sys.exit(0)", "error", "SystemExit"),
        "quit": ("os._exit(0)", "error", "ended Python"),
        "crash": ("import ctypes; ctypes.string_at(0)", "error", "crashed"),
        "recursion": ("double(x)", "error", "RecursionError"),
        "input": ("input()", "error", "nobody is there"),
    }
    for name, (action, _, _) in actions.items():
        room.add(f"{name}.py", doing(action))
    before = psutil.Process().children(recursive=True)
    results = room.grade("--seconds", 3, "--jobs", 1)
    assert psutil.Process().children(recursive=True) == before
    for name, (_, status, words) in actions.items():
        entry = results[f"{name}.py"]
        assert (entry["double"]["status"], entry["square"]["status"]) == (status, "passed"), name
        assert words in entry["double"]["message"], name


def test_a_process_started_by_trusted_code_is_ended(room, tmp_path):
    record = tmp_path / "pids"
    room.add("a.py", doing(f"print(subprocess.Popen(['sleep', '60']).pid, file=open({str(record)!r}, 'a'))"))
    room.grade("--trust")
    alive = [psutil.Process(pid) for pid in map(int, record.read_text().split()) if psutil.pid_exists(pid)]
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(alive, 2)[1])


def test_memory_files_threads_and_results_are_limited(room):
    actions = {
        "memory": ("bytearray(300 * 2**20)", "limit of 200 MB"),
        "file": ("open('big', 'wb').truncate(17 * 2**20)", "File too large"),
        "disk": (
            "[open(f'f{k}', 'wb').truncate(2**24) for k in range(9)]; time.sleep(5)",
            "more than 128 MB",
        ),
        "threads": (
            "import threading; threading.stack_size(2**16)\n"
            "for _ in range(300): threading.Thread(target=time.sleep, args=[5]).start()\ntime.sleep(5)",
            "256 threads",
        ),
        "result": ("return [[0.123456789] * 10**4] * 50", "larger than 4 MB"),
    }
    for name, (action, _) in actions.items():
        room.add(f"{name}.py", doing(action))
    results = room.grade("--megabytes", 200)
    for name, (_, words) in actions.items():
        assert words in results[f"{name}.py"]["double"]["message"], name
        assert results[f"{name}.py"]["square"]["status"] == "passed", name


def test_a_result_cannot_be_forged(room, tmp_path):
    def writing(line):
        return doing(
            f"for fd in range(3, 20):\n    try: os.write(fd, {line!r})\n    except OSError: pass\nx = x * 0"
        )

    room.add("claims.py", writing(b'{"status": "passed", "credit": 1}\n'))
    room.add("garbage.py", writing(b"[[[\n"))
    room.add(
        "equal.py", doing("return type('Any', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()")
    )
    marker = tmp_path / "unpickled"
    room.add(
        "pickled.py",
        doing(f"return type('P', (), {{'__reduce__': lambda _: (os.mkdir, ({str(marker)!r},))}})()"),
    )
    assert [entry["double"]["score"] for entry in room.grade().values()] == [0] * 4
    assert not marker.exists()


def test_waiting_for_a_core_costs_no_time(room, monkeypatch):
    """As on a busy machine, the child seems ready to run while it gets no CPU time."""
    room.add("a.py", "import time\ndef square(n):\n    time.sleep(0.35)\n    return n * n\n")
    assert room.grade("--seconds", 1, "--no-cache")["a.py"]["square"]["status"] == "timeout"
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    assert room.grade("--seconds", 1, "--no-cache")["a.py"]["square"]["status"] == "passed"


def test_a_system_that_cannot_confine_is_refused_unless_trusted(room, tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/py_landlock.py").write_text("raise OSError('no Landlock here')")
    monkeypatch.setattr(process, "_import_path", lambda: [str(tmp_path / "old"), *sys.path])
    room.add("a.py", SQUARE)
    room.run()
    assert room.status == 2 and "no Landlock here" in room.errors and "--trust" in room.errors
    assert room.grade("--trust")["a.py"]["square"]["status"] == "passed"
