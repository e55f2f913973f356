"""A memory command that calls exported functions. A conversation's name is the file of its function."""

import json
import runpy
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

Message = dict[str, Any]


@cache
def load(path: str) -> tuple[Callable[..., Any], list[Any], dict[str, Any]]:
    module, usage = runpy.run_path(path), json.loads(Path(path + ".json").read_text())
    state = [module["State"]()] if usage["HasState"] else []
    return module["prepare"], state + ([lambda _: usage["Summaries"].pop(0)] if usage["Compacts"] else []), usage


def for_anthropic(messages: list[Message]) -> list[Message]:
    shaped: list[Message] = []
    for m in messages:
        role, blocks = m["role"], [{"type": "text", "text": m["content"]}] if m.get("content") else []
        if role == "tool":
            role, blocks = "user", [{"type": "tool_result", "tool_use_id": m["tool_call_id"], "content": m["content"]}]
        for c in m.get("tool_calls", []):
            blocks.append({"type": "tool_use", "id": c["id"], "name": c["function"]["name"], "input": json.loads(c["function"]["arguments"])})
        if not shaped or shaped[-1]["role"] != role:
            shaped.append({"role": role, "content": []})
        shaped[-1]["content"] += blocks
    return shaped


for line in sys.stdin.buffer:
    request = json.loads(line)
    messages, (prepare, extra, usage) = request["messages"], load(request["conversation"])
    extra = extra + ([usage["Seconds"].pop(0)] if usage["WhenCold"] else [])
    if usage["API"] == "anthropic":
        sent = prepare(messages[0]["content"], for_anthropic(messages[1:]), *extra)
        messages = [{"role": "system", "content": sent["system"]}, *sent["messages"]]
    else:
        messages = prepare(messages, *extra)
    marks = [i for i, m in enumerate(messages) if '"cache_control"' in json.dumps(m)]
    print(json.dumps({"messages": messages, "cache_marks": marks}), flush=True)
