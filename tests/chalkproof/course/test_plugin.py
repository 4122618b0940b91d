import subprocess
import sys

from chalkproof.cli import main


def test_pytest_runs_each_piece_of_evidence_and_shows_a_mismatch(tmp_path):
    main(["init", str(tmp_path)])
    checks = tmp_path / "checks.py"
    checks.write_text(checks.read_text().replace("w -= eta", "w += eta"))
    call = [sys.executable, "-m", "pytest", "-q", "-k", "not three_rates"]
    done = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "2 failed, 1 deselected" in done.stdout
    assert "FAILED checks.py::descent_follows_the_closed_form - Failed: many-steps" in done.stdout
    assert "the smallest found" in done.stdout
