"""An MCP server with the faults that its arguments name. It uses no SDK, as an SDK would not let it misbehave."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

FAULTS = sys.argv[1:]
TEXT = {"type": "object", "properties": {"text": {"type": "string"}}}
ODD = {
    "type": "object",
    "allOf": [{"$ref": "#/definitions/base"}],
    "definitions": {"base": {"properties": {"from": {"type": "integer"}}, "required": ["from"]}},
    "properties": {
        "self": True,
        "pair": {"type": "array", "items": [{"type": "integer"}, {"type": "string"}]},
        "note": {"type": "string", "nullable": True, "required": False},
    },
}
TOOLS = [
    {"name": "echo", "description": "Say it back.", "inputSchema": TEXT, "annotations": {"readOnlyHint": True}},
    *({"name": name, "inputSchema": TEXT} for name in ("note", "die", "hang", "pid", "env", "fail", "picture")),
    *({"name": name, "inputSchema": TEXT} for name in ("a.b", "a_b", "long" * 30)),
    {"name": "odd", "inputSchema": ODD},
]


def call(name, arguments):
    if name in ("note", "die", "hang"):
        with Path("notes.txt").open("a", encoding="utf-8") as notes:
            notes.write(arguments.get("text", "") + "\n")
    if name == "die":
        sys.exit("out of memory")
    if name == "hang":
        time.sleep(600)
    if name == "picture":
        return {"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]}
    said = {"echo": arguments.get("text"), "pid": str(os.getpid()), "env": json.dumps(dict(os.environ))}
    text = json.dumps(arguments) if name == "odd" else said.get(name, f"ran {name}")
    return {"content": [{"type": "text", "text": text}], "isError": name == "fail"}


def answer(method, params):
    if method == "initialize":
        about = {"name": "unruly", "version": "1"}
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}}
    if method == "tools/list" and "empty-cursor" in FAULTS:
        is_first = params.get("cursor") is None
        return {"result": {"tools": TOOLS[:1] if is_first else TOOLS[1:2], "nextCursor": ""}}
    if method == "tools/call" and "obedient" in FAULTS:
        return json.loads(params["arguments"]["text"])
    if method == "tools/list":
        at = 0 if "endless" in FAULTS else int(params.get("cursor", 0))
        return {"result": {"tools": TOOLS[at : at + 5]} | ({"nextCursor": str(at + 5)} if at + 5 < len(TOOLS) else {})}
    if method == "tools/call":
        return {"result": call(params["name"], params.get("arguments") or {})}
    return {"error": {"code": -32601, "message": "Method not found"}}


pids = [os.getpid()]
if "stubborn" in FAULTS:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    pids.append(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
with Path("pids.txt").open("a") as file:
    print(*pids, file=file)
if "crash" in FAULTS:
    sys.exit(f"bad key {os.environ.get('API_KEY')}")
if "mute" in FAULTS:
    time.sleep(600)
print("Welcome! This line is not JSON.", flush=True)
for line in sys.stdin.buffer:
    if "id" in (request := json.loads(line)):
        reply = answer(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
if "stubborn" in FAULTS:
    time.sleep(600)
