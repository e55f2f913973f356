"""Runs exported programs as they are, and then has each one's chat() hold a scripted conversation.

Standard input is a JSON list of jobs. Standard output is a JSON list with the traceback of each, or "".
"""

import asyncio
import contextlib
import inspect
import io
import json
import os
import sys
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict
from unittest import mock

import agents
from langchain_core.tools import StructuredTool
from llama_index.core.llms import ChatMessage, ChatResponse
from llama_index.core.tools import FunctionTool, ToolMetadata
from llama_index.llms.openai import OpenAI


class Result(TypedDict):
    tool: str
    arguments: str
    text: str


class Job(TypedDict):
    package: str
    code: str
    url: str
    inputs: list[str]
    results: list[Result]
    counts_calls: bool


Answer = Callable[[Mapping[str, object]], str]
ANY_OBJECT = {"type": "object", "properties": {}, "additionalProperties": True}


def answers(name: str, results: list[Result]) -> Answer:
    """Finds a result by its arguments, since parallel calls run in any order."""
    left = [result for result in results if result["tool"] == name]

    def answer(arguments: Mapping[str, object]) -> str:
        result = next(result for result in left if json.loads(result["arguments"]) == arguments)
        left.remove(result)
        return result["text"]

    return answer


def langchain_tool(name: str, answer: Answer) -> StructuredTool:
    return StructuredTool(name=name, description=name, args_schema=ANY_OBJECT, func=lambda **arguments: answer(arguments))


def agents_tool(name: str, answer: Answer) -> agents.FunctionTool:
    async def invoke(_context: object, arguments: str) -> str:
        return answer(json.loads(arguments))

    return agents.FunctionTool(name, name, dict(ANY_OBJECT), invoke, strict_json_schema=False)


def llamaindex_tool(name: str, answer: Answer) -> FunctionTool:
    async def invoke(**arguments: object) -> str:
        return answer(arguments)

    return FunctionTool(async_fn=invoke, metadata=ToolMetadata(name=name, description=name, fn_schema=None))


TOOL_MAKERS: dict[str, Callable[[str, Answer], object]] = {
    "langchain": langchain_tool,
    "openai-agents": agents_tool,
    "llama-index-core": llamaindex_tool,
}


class AdapterWithoutCopies(OpenAI):
    """LlamaIndex's adapter, less the copy of each tool call that it puts into metadata, where Memory would count it."""

    async def achat(self, messages: Sequence[ChatMessage], **options: object) -> ChatResponse:
        response = await super().achat(messages, **options)
        response.message.additional_kwargs.pop("tool_calls", None)
        return response


def run(job: Job) -> None:
    os.environ["OPENAI_BASE_URL"] = os.environ["OPENAI_API_BASE"] = job["url"]
    program = types.ModuleType("__main__")
    with mock.patch("llama_index.llms.openai.OpenAI", OpenAI if job["counts_calls"] else AdapterWithoutCopies):
        exec(compile(job["code"], "program.py", "exec"), vars(program))
    names = sorted({result["tool"] for result in job["results"]})
    tools = [TOOL_MAKERS[job["package"]](name, answers(name, job["results"])) for name in names]
    if inspect.iscoroutinefunction(program.chat):
        asyncio.run(program.chat(job["inputs"], tools))
    else:
        program.chat(job["inputs"], tools)


def failure(job: Job) -> str:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            run(job)
    except Exception:
        return traceback.format_exc()
    return ""


if __name__ == "__main__":
    agents.set_tracing_disabled(True)
    json.dump([failure(job) for job in json.load(sys.stdin)], sys.stdout)
