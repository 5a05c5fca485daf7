"""The built-in tools. Each loads its libraries when it is first called, not when it is imported.

`calculator`, `database`, `files`, `memory`, `pdf`, `python`, `sql`, `tables`, `web` and `wikipedia` are ready to use.
All but the first are what the function of the same name, such as `pdf_tool`, makes with its defaults.
"""

from typing import Any

from footwork.core.tools import Tool
from footwork.mcp.tools import mcp_tools
from footwork.toolbox.calculator.tool import calculator
from footwork.toolbox.files.tool import files_tool
from footwork.toolbox.memory.tool import memory_tool
from footwork.toolbox.pdf.tool import pdf_tool
from footwork.toolbox.python.tool import python_tool
from footwork.toolbox.sql.save_tool import database_tool
from footwork.toolbox.sql.tool import sql_tool
from footwork.toolbox.tables.tool import tables_tool
from footwork.toolbox.web.tool import web_tool
from footwork.toolbox.wikipedia.tool import wikipedia_tool

__all__ = [
    "BUILT_IN",
    "calculator",
    "database",
    "database_tool",
    "files",
    "files_tool",
    "mcp_tools",
    "memory",
    "memory_tool",
    "pdf",
    "pdf_tool",
    "python",
    "python_tool",
    "sql",
    "sql_tool",
    "tables",
    "tables_tool",
    "web",
    "web_tool",
    "wikipedia",
    "wikipedia_tool",
]

pdf = pdf_tool()
database = database_tool()
wikipedia = wikipedia_tool()
sql = sql_tool()
files = files_tool()
tables = tables_tool()
web = web_tool()
memory = memory_tool()
python = python_tool()

BUILT_IN: dict[str, Tool[..., Any]] = {
    tool.name: tool for tool in (calculator, pdf, database, wikipedia, sql, files, tables, web, memory, python)
}
"""The ready-made tools, by name."""
