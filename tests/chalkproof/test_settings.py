import pytest

from chalkproof.errors import UserError
from chalkproof.settings import load_settings


def test_the_nearest_file_above_the_notes_applies(tmp_path):
    (tmp_path / "macros.tex").touch()
    (tmp_path / "chalkproof.toml").write_text('\ufeffmacros = ["macros.tex"]\r\nstep-seconds = 3\r\n')
    (tmp_path / "week1").mkdir()
    settings = load_settings(tmp_path / "week1" / "notes.md")
    assert (settings.root, settings.macros, settings.step_seconds) == (
        tmp_path,
        (tmp_path / "macros.tex",),
        3,
    )


def test_pyproject_counts_only_with_our_table(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.chalkproof]\nstrict = true\n")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "pyproject.toml").write_text('[project]\ndependencies = ["chalkproof"]\n')
    assert load_settings(tmp_path / "inner").strict


def test_the_search_ends_at_the_top_of_the_repository(tmp_path):
    (tmp_path / "chalkproof.toml").write_text("strict = true\n")
    (tmp_path / "course" / ".git").mkdir(parents=True)
    settings = load_settings(tmp_path / "course" / "notes.md")
    assert (settings.root, settings.strict) == (tmp_path / "course", False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stirct = true", "unknown setting `stirct`; did you mean `strict`?"),
        ("step-secs = 1", "did you mean `step-seconds`?"),
        ("tool = 3", "unknown setting `tool`"),
        ('strict = "yes"', "`strict` must be true or false, not 'yes'"),
        ('exclude = "drafts"', "`exclude` must be a list of strings"),
        ("step-seconds = 0", "`step-seconds` must be a positive number"),
        ('macros = ["gone.tex"]', "gone.tex does not exist"),
        ("strict = = true", "not valid TOML"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, text, message):
    (tmp_path / "chalkproof.toml").write_text(f"# settings\n{text}\n")
    with pytest.raises(UserError) as raised:
        load_settings(tmp_path)
    assert str(raised.value).startswith(f"{tmp_path / 'chalkproof.toml'}:2: ")
    assert message in str(raised.value)
