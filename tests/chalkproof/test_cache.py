import pytest

from chalkproof import cache
from chalkproof.cache import key_of, open_cache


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
