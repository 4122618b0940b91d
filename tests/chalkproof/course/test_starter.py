from chalkproof.cli import main


def test_init_writes_nothing_if_a_file_is_in_the_way(tmp_path, capsys):
    (tmp_path / "notes.md").write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert "already holds notes.md" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.md": "mine"}
