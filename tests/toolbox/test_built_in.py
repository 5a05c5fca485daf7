import subprocess
import sys

from footwork.toolbox import BUILT_IN


def test_what_a_model_sees():
    seen = {name: (tool.spec.name, list(tool.spec.properties), tool.spec.read_only) for name, tool in BUILT_IN.items()}
    assert seen == {
        "calculator": ("calculator", ["expression"], True),
        "pdf": ("pdf", ["text", "filename"], False),
        "database": ("database", ["text"], False),
        "wikipedia": ("wikipedia", ["query"], True),
        "sql": ("sql", ["query"], True),
        "files": ("files", ["path", "search", "page"], True),
        "tables": ("tables", ["query"], True),
        "web": ("web", ["url", "page"], True),
        "memory": ("memory", ["note"], False),
        "python": ("python", ["code"], True),
    }
    assert all(0 < len(tool.spec.description) < 90 for tool in BUILT_IN.values())


def test_describing_the_tools_loads_none_of_their_libraries():
    program = "import sys, footwork.toolbox as t; [one.spec for one in t.BUILT_IN.values()]; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "footwork.toolbox" in loaded
    assert not {"reportlab", "markdown_it", "sqlalchemy", "httpx2", "pypdf", "psycopg", "duckdb", "bs4"} & set(loaded)
