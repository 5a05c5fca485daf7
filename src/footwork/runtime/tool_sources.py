"""Load tools from where `-t` points, and say where a given tool could be loaded from again."""

import ast
import contextlib
import functools
import importlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import parse_qs, urlencode

from footwork._support import plugins
from footwork.core.errors import SetupError
from footwork.core.foreign_tools import foreign_tool
from footwork.core.tools import Tool, ToolSpec, overrides_of, with_overrides

AnyTool = Tool[..., Any]


def load_tools(source: str) -> list[AnyTool]:
    """The tools of a built-in's or a plugin's name, a Python file, a module or an MCP file.

    `FILE:NAME` picks one function.
    """
    from footwork.mcp import tools as mcp
    from footwork.toolbox import BUILT_IN, files_tool, tables_tool
    from footwork.toolbox.python.tool import require_sandbox

    if only := files_in(source):
        return [_from(files_tool(only=only) if source.startswith("files") else tables_tool(only=only), source)]
    if mcp.is_mcp_source(source):
        return mcp.shared_tools(source)
    if source == "python":
        require_sandbox()
    if source in BUILT_IN:
        return [_from(BUILT_IN[source], source)]
    place, name = _split_source(source)
    module = _plugin(place) or import_source(place)
    if place.endswith(".py"):
        place = str(Path(place).expanduser().resolve())
    if name and not hasattr(module, name):
        raise SetupError(f"{place} has no function {name!r}. Check its name.")
    if name:
        functions = [getattr(module, name)]
    else:
        functions = _listed(module, "TOOLS") if hasattr(module, "TOOLS") else _public(module)
    if not functions:
        raise SetupError(f"{place} has no tools. Define a public function in it, or list some as TOOLS = [...].")
    read_only = _listed(module, "READ_ONLY")
    tools = []
    for function in functions:
        made = Tool(function)
        if any(alias in read_only for alias in (function, made.function, made.name)):
            made = Tool(made, read_only=True)
        tools.append(_from(made, f"{place}:{name}" if name else place))
    return tools


def limited_to(tool: str, files: Iterable[str]) -> str:
    """The source string that limits `files` or `tables` to these files. It is recorded, so resumes keep the limit."""
    return f"{tool}?{urlencode({'only': sorted(files)}, doseq=True, errors='surrogateescape')}"


def files_in(source: str) -> list[str]:
    """The files that a source is `limited_to`, if it is."""
    tool, _, query = source.partition("?")
    return parse_qs(query, errors="surrogateescape").get("only", []) if tool in ("files", "tables") else []


def load_all(sources: Iterable[str]) -> list[AnyTool]:
    """The tools of several sources. Where names clash, the other tool wins over an MCP server's."""
    from footwork.mcp import tools as mcp

    return mcp.without_clashes([made for source in dict.fromkeys(sources) for made in load_tools(source)])


def module_of(source: str) -> ModuleType | None:
    """The module behind what `-t` names. A built-in or an MCP file has none."""
    from footwork.mcp import tools as mcp
    from footwork.toolbox import BUILT_IN

    place, _ = _split_source(source)
    return None if source in BUILT_IN or mcp.is_mcp_source(source) else _plugin(place) or import_source(place)


def _plugin(name: str) -> ModuleType | None:
    """Load a plugin as a module. Its entry point may name a module of tools, one tool, or a list of them."""
    offered = None if name.endswith(".py") else plugins.load(plugins.TOOLS, name)
    if offered is None or isinstance(offered, ModuleType):
        return offered
    module = ModuleType(name)
    vars(module).update(TOOLS=[offered] if callable(offered) else offered, __file__=f"the plugin {name}")
    return module


def _split_source(source: str) -> tuple[str, str]:
    place, colon, name = source.rpartition(":")
    return (place, name) if colon and name.isidentifier() else (source, "")


def sourced_spec(tool: AnyTool) -> ToolSpec:
    """The tool's spec, with what `reload_tool` needs in another process. A closure or a method has no source."""
    if not (origin := tool.origin or _origin(tool)):
        return tool.spec
    return replace(tool.spec, source=origin[0], overrides=overrides_of(tool, origin[1]))


def reload_tool(spec: ToolSpec) -> AnyTool | None:
    """Load a recorded tool from its source again. None if the source no longer has it."""
    assert spec.source
    loaded = load_tools(spec.source)
    candidates = loaded if len(loaded) == 1 else [one for one in loaded if one.name == spec.name]
    remade = (with_overrides(one, spec.overrides) for one in candidates)
    return next((one for one in remade if one.name == spec.name), None)


def _origin(tool: AnyTool) -> tuple[str, AnyTool] | None:
    built_in = getattr(sys.modules.get("footwork.toolbox"), "BUILT_IN", {})
    if name := next((name for name, one in built_in.items() if one.function is tool.function), None):
        return name, built_in[name]
    module = sys.modules.get(getattr(tool.function, "__module__", ""))
    name = getattr(tool.function, "__name__", "")
    held: Any = getattr(module, name, None)
    file = getattr(module, "__file__", None)
    if not module or not file or (held.function if isinstance(held, Tool) else held) is not tool.function:
        return None
    if module.__name__ == "__main__" and not _has_main_guard(file):
        return None  # Importing the script would run it all again.
    return f"{module.__name__ if module.__package__ else Path(file).resolve()}:{name}", Tool(held)


def import_source(place: str) -> ModuleType:
    """Import a .py file, or a module by its dotted name."""
    path = Path(place).expanduser()
    try:
        if path.suffix == ".py" and path.is_file():
            return _import_file(path.resolve())
        if path.suffix != ".py" and all(part.isidentifier() for part in place.split(".")):
            if "" not in sys.path:
                sys.path.append("")
            return importlib.import_module(place)
    except (Exception, SystemExit) as error:
        if not (isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}.")):
            raise SetupError(f"Cannot load tools from {_where(error, place)}: {_what(error)}. Fix it there.") from error
    from footwork.toolbox import BUILT_IN

    raise SetupError(
        f"There are no tools at {place!r}. Give a .py file, a module, an MCP .json file, "
        f"or one of: {', '.join([*BUILT_IN, *plugins.names(plugins.TOOLS)])}."
    )


@functools.cache
def _import_file(path: Path) -> ModuleType:
    # Use the file's own name if that is free, so that its neighbours can import it and get the same module.
    taken = sys.modules.get(path.stem)
    if taken and getattr(taken, "__file__", None) == str(path):
        return taken
    free = not taken and path.stem not in sys.stdlib_module_names
    name = path.stem if free else f"{path.stem}_{abs(hash(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _listed(module: ModuleType, name: str) -> list[Any]:
    listed = getattr(module, name, [])
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise SetupError(f"{name} in {module.__file__} must be a list, such as {name} = [my_function].")
    return list(listed)


def _public(module: ModuleType) -> list[Callable[..., Any]]:
    """A module's own public functions, decorated or not, and any tools that it imports."""

    def is_own(value: Any) -> bool:
        return callable(value) and inspect.isfunction(inspect.unwrap(value)) and value.__module__ == module.__name__

    public = [value for name, value in vars(module).items() if not name.startswith("_") and name != "main"]
    wrapped = [value.function for value in public if isinstance(value, Tool)]
    is_tool = [
        isinstance(one, Tool) or bool(foreign_tool(one)) or (is_own(one) and one not in wrapped) for one in public
    ]
    return list({id(value): value for value in compress(public, is_tool)}.values())


def _from(tool: AnyTool, source: str) -> AnyTool:
    made = Tool(tool)
    made.origin = source, tool
    return made


@functools.cache
def _has_main_guard(file: str) -> bool:
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        tests = (node.test for node in ast.parse(Path(file).read_bytes()).body if isinstance(node, ast.If))
        return any(ast.unparse(test) == "__name__ == '__main__'" for test in tests)
    return False


def _where(error: BaseException, place: str) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename or place}, line {error.lineno or 1}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    return f"{frames[0].filename}, line {frames[0].lineno}" if frames else place


def _what(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and any(word in error.msg for word in ("null bytes", "codec", "Non-UTF-8")):
        return "Python reads only UTF-8, so save the file in that encoding"
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}".rstrip(".")
