import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, and none of the developer's own settings."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    for setting in ("DATABASE_URL", "SQL_URL", "FILES_FOLDER", "PDF_FONT", "WIKIPEDIA_LANGUAGE", "WIKIPEDIA_CONTACT"):
        monkeypatch.delenv(f"FOOTWORK_{setting}", raising=False)
    monkeypatch.delenv("FOOTWORK_WEB_ALLOW", raising=False)
    # Not an address, so a test that forgets to name its wiki fails before it can ask the real one.
    monkeypatch.setenv("FOOTWORK_WIKIPEDIA_URL", "unset")
    return work
