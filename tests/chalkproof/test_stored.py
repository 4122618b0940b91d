"""What an earlier release stored or printed still opens, and means the same. Never regenerate a sample."""

import json
import shutil
from pathlib import Path

import pytest

from chalkproof.cache import Cache, open_cache
from chalkproof.cli import main
from chalkproof.errors import UserError
from chalkproof.publishing import publish
from chalkproof.stored import BASELINE

SAMPLES = Path(__file__).parent / "samples/v1"
GRADE = ["grade", "ann.py", "--inputs", "inputs.json", "--format", "json", "--trust"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / "cache"))
    Path("slip.md").write_text("Let $a \\in \\mathbb{R}$.\nClaim: $a + a = 3a$\n\nClaim: $q = q$\n")
    Path("ann.py").write_text("def descend(curvature, w0, eta, steps):\n    return w0\n")


def keys(value, path=""):
    """Each key at any depth, with the type of its value."""
    if isinstance(value, dict):
        return {found for key, part in value.items() for found in keys(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, list), *(found for part in value for found in keys(part, f"{path}[]"))}
    return {(path, type(value))}


def assert_keeps_the_keys_of(sample, text):
    old, new = json.loads(Path(sample).read_text()), json.loads(text)
    assert new["version"] == old["version"]
    assert keys(old) - keys(new) == set()


def test_a_baseline_accepts_its_findings(capsys):
    assert main(["check", "slip.md", "--baseline", "baseline.json"]) == 0
    assert capsys.readouterr().out == "1 step in 1 file: 1 refuted (1 in the baseline)\n"


def test_stored_inputs_are_the_ones_given(capsys):
    Path("ann.py").write_text("def margin(X, y, w, b):\n    return -2\n")
    assert main([*GRADE, "-e", "margin"]) == 1
    [result] = json.loads(capsys.readouterr().out)["submissions"][0]["exercises"]
    assert result["counterexample"].startswith("X = np.array([[1.0], [3.0]])\n")
    assert result["message"] == "the margin is -2.0, but the claim gives -3.0"


def test_a_manifest_lets_its_files_be_replaced():
    Path("old.md").write_text("An old page\n")
    publish("manifest.json", {Path(): {"old.md": b"A new page\n"}})
    assert Path("old.md").read_text() == "A new page\n"


def test_a_cache_entry_opens_but_only_for_the_code_that_wrote_it():
    [written] = Path("cache").glob("code-*/check")
    assert Cache(written).get("step") == {"verdict": "proved"}
    assert open_cache("check").get("step") is None


def test_the_output_of_check_keeps_its_keys(capsys):
    main(["check", "slip.md", "--format", "json"])
    assert_keeps_the_keys_of("steps.json", capsys.readouterr().out)


def test_the_output_of_grade_and_claims_json_keep_their_keys(capsys):
    main(["init", "course"])
    main(["report", "course"])
    assert_keeps_the_keys_of("claims.json", Path("reports/claims.json").read_text())
    capsys.readouterr()
    main([*GRADE, "--course", "course"])
    assert_keeps_the_keys_of("grades.json", capsys.readouterr().out)


def test_a_later_version_is_refused_by_name():
    Path("later.json").write_text('{"version": 2}')
    with pytest.raises(UserError, match="has version 2, but this chalkproof reads 1"):
        BASELINE.read(Path("later.json"), dict)


def test_a_write_that_fails_leaves_the_earlier_file_and_no_draft(monkeypatch):
    def fill_up(path, _):
        path.touch()
        raise OSError(28, "No space left on device")

    before = {path: path.read_bytes() for path in Path().glob("*.json*")}
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(UserError, match="No space left"):
        BASELINE.write(Path("baseline.json"), findings=[])
    assert {path: path.read_bytes() for path in Path().glob("*.json*")} == before
