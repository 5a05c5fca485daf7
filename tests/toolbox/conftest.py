import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, and none of the developer's own settings."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.delenv("FOOTWORK_DATABASE_URL", raising=False)
    monkeypatch.delenv("FOOTWORK_PDF_FONT", raising=False)
    return work
