"""Runs exported functions on the jobs on standard input, and prints the requests of each."""

import json
import sys
import types
from typing import Any


def requests_of(job: dict[str, Any]) -> list[Any]:
    module = sys.modules["exported"] = types.ModuleType("exported")
    exec(job["Code"], module.__dict__)
    summaries = iter(job["Summaries"])
    extra = ([module.State()] if job["HasState"] else []) + ([lambda _: next(summaries)] if job["Compacts"] else [])
    opening = [job["System"]] if job["API"] == "anthropic" else []
    return [
        module.prepare(*opening, job["Messages"][: r["Messages"]], *extra, *([r["Time"]] if job["WhenCold"] else []))
        for r in job["Requests"]
    ]


json.dump([requests_of(job) for job in json.load(sys.stdin)], sys.stdout)
