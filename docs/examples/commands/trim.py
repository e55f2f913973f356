"""Keeps the instructions and the latest turns. Run it with --memory-command "python3 trim.py"."""

import json
import sys
from typing import Any

Message = dict[str, Any]
TURNS = 30


def trim(messages: list[Message]) -> list[Message]:
    """Stands for the function that your application calls before each request."""
    system = [m for m in messages if m["role"] == "system"]
    rest = [m for m in messages if m["role"] != "system"]
    starts = [i for i, m in enumerate(rest) if m["role"] == "user"]
    return system + rest[starts[-TURNS:][0] :]


for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps({"messages": trim(request["messages"])}), flush=True)
