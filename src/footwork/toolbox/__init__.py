"""The built-in tools. Each loads its libraries when it is first called, not when it is imported."""

from typing import Any

from footwork.core.tools import Tool
from footwork.toolbox.arithmetic import calculator
from footwork.toolbox.db_sql import sql_tool
from footwork.toolbox.folder_tool import files_tool
from footwork.toolbox.mcp import mcp_tools
from footwork.toolbox.pdf_file import pdf_tool
from footwork.toolbox.responses import database_tool
from footwork.toolbox.wiki_tool import wikipedia_tool

__all__ = [
    "BUILT_IN",
    "calculator",
    "database",
    "database_tool",
    "files",
    "files_tool",
    "mcp_tools",
    "pdf",
    "pdf_tool",
    "sql",
    "sql_tool",
    "wikipedia",
    "wikipedia_tool",
]

pdf = pdf_tool()
database = database_tool()
wikipedia = wikipedia_tool()
sql = sql_tool()
files = files_tool()

BUILT_IN: dict[str, Tool[..., Any]] = {tool.name: tool for tool in (calculator, pdf, database, wikipedia, sql, files)}
