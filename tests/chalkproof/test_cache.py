import pytest

from chalkproof import cache
from chalkproof.cache import Cache, key_of, open_cache
from chalkproof.workers import Task, run_tasks


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_second_run_finds_what_the_first_stored():
    open_cache("steps").put(key_of("x"), {"verdict": "proved"})
    assert open_cache("steps").get(key_of("x")) == {"verdict": "proved"}
    assert open_cache("steps").get(key_of("y")) is None


def test_keys_keep_their_parts_apart():
    assert len({key_of("ab", "c"), key_of("a", "bc"), key_of(b"ab", b"c"), key_of(b"a", b"bc")}) == 4


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda data: data.replace(b"no", b"ok"), lambda _: b""]
)
def test_a_damaged_entry_is_a_miss(damage):
    store = open_cache("steps")
    store.put("k", "no")
    (store.folder / "k").write_bytes(damage((store.folder / "k").read_bytes()))
    assert store.get("k") is None


def test_other_code_sees_none_of_our_entries(monkeypatch):
    open_cache("steps").put("k", 1)
    monkeypatch.setattr(cache, "code_fingerprint", lambda: key_of("another release"))
    assert open_cache("steps").get("k") is None


def test_a_disabled_cache_writes_nothing(home):
    store = open_cache("steps", enabled=False)
    store.put("k", 1)
    assert store.get("k") is None
    assert not home.exists()


def test_a_cache_that_cannot_be_written_is_no_error(home):
    home.write_text("a file where the folder should be")
    store = open_cache("steps")
    store.put("k", 1)
    assert store.get("k") is None


@pytest.mark.parametrize("edited", ["own/rules/table.txt", "library/__init__.py"])
def test_the_version_follows_our_files_and_the_libraries(tmp_path, monkeypatch, edited):
    for name in ("own/__init__.py", "own/rules/table.txt", "library/__init__.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(cache, "OWN_PACKAGES", ("own",))
    monkeypatch.setattr(cache, "LIBRARIES", ("library",))
    version = cache.code_fingerprint.__wrapped__
    before = version()
    assert version() == before
    (tmp_path / edited).write_text("changed = 1")
    assert version() != before


def write_and_read_back(folder, letter):
    store, seen = Cache(folder), set()
    for _ in range(100):
        store.put("k", letter * 100_000)
        seen.add(store.get("k"))
    return seen


def test_two_runs_that_write_one_entry_always_read_a_whole_one():
    folder = open_cache("steps").folder
    first, second = run_tasks([Task(write_and_read_back, (folder, letter), 10) for letter in "ab"], 2)
    assert first | second <= {"a" * 100_000, "b" * 100_000}
    assert [entry.name for entry in folder.iterdir()] == ["k"]
