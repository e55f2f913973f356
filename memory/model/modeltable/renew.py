#!/usr/bin/env python3
"""Rewrites models.json and LICENSE from the newest litellm on PyPI. It needs pip, and installs nothing."""

import datetime
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import TypeAlias

Entry: TypeAlias = dict[str, str | float]
Rates: TypeAlias = dict[str, float]
Row: TypeAlias = dict[str, str | float | Rates]

HERE = Path(__file__).parent
# litellm's name for each provider that memplay reaches, with ours and the prefix of its keys, if they have one.
PROVIDERS = {
    "openai": ("openai", ""),
    "anthropic": ("anthropic", ""),
    "gemini": ("gemini", "gemini/"),
    "openrouter": ("openrouter", "openrouter/"),
    "vertex_ai-language-models": ("vertex", ""),
    "vertex_ai": ("vertex", "vertex_ai/"),
    "bedrock_converse": ("bedrock", ""),
}
RATES = {
    "input": "input_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "written": "cache_creation_input_token_cost",
    "output": "output_cost_per_token",
}
SIZES = {"context": "max_input_tokens", "most_output": "max_output_tokens", "cache_min": "prompt_cache_min_tokens"}
LONG_PROMPT = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def rates(entry: Entry, suffix: str) -> Rates:
    """Returns dollars for a million tokens. A rate that has no tier of its own stays as it is."""
    found = {ours: entry.get(theirs + suffix, entry.get(theirs)) for ours, theirs in RATES.items()}
    return {name: round(float(rate) * 1e6, 6) for name, rate in found.items() if rate}


def row(key: str, entry: Entry) -> Row | None:
    """Returns None for a model that memplay cannot call, or that has no price for a token."""
    provider, prefix = PROVIDERS.get(str(entry.get("litellm_provider")), ("", ""))
    name = key.removeprefix(prefix)
    if not provider or not key.startswith(prefix) or "/" in name and provider != "openrouter":
        return None
    if provider == "vertex" and not name.startswith("gemini"):
        return None
    if entry.get("mode") not in ("chat", "embedding") or not entry.get(RATES["input"]):
        return None
    out: Row = {"spec": f"{provider}:{name}", "rates": rates(entry, "")}
    if entry["mode"] == "embedding":
        out["embeds"] = True
    for tier in filter(None, map(LONG_PROMPT.fullmatch, entry)):
        out["long_above"], out["long_rates"] = int(tier[2]) * 1000, rates(entry, tier[1])
    out |= {ours: int(entry[theirs]) for ours, theirs in SIZES.items() if entry.get(theirs)}
    if "deprecation_date" in entry:
        out["ends"] = entry["deprecation_date"]
    return out


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        subprocess.run([*download, "-d", folder, "litellm"], check=True)
        (path,) = Path(folder).glob("*.whl")
        version = path.name.split("-")[1]
        with zipfile.ZipFile(path) as wheel:
            table: dict[str, Entry] = json.loads(wheel.read("litellm/model_prices_and_context_window_backup.json"))
            (HERE / "LICENSE").write_bytes(wheel.read(f"litellm-{version}.dist-info/licenses/LICENSE"))

    rows = {str(r["spec"]): r for key, entry in table.items() if (r := row(key, entry))}
    lines = ",\n".join(json.dumps(rows[spec], separators=(",", ":")) for spec in sorted(rows))
    head = f'"source":"litellm {version}","date":"{datetime.date.today()}"'
    (HERE / "models.json").write_text(f'{{{head},"models":[\n{lines}\n]}}\n')


if __name__ == "__main__":
    main()
