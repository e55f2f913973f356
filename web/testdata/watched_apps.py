"""Small applications on the real client libraries. They take their base URLs from the environment, as a user's would.

Each one named on the command line holds a conversation. The output is JSON: for each, what was said, as the application knows it.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass

import anthropic
import openai
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

INSTRUCTIONS = "You help the customers of a garden centre."
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}


@dataclass
class Said:
    role: str
    content: str


def answered(text: str, calls: Iterable[tuple[str, object]]) -> Said:
    """Writes each call, as its name and its arguments, after the text."""
    return Said("assistant", text + "".join(f" {name}{json.dumps(arguments, separators=(',', ':'))}" for name, arguments in calls))


def inputs() -> Iterator[tuple[str, bool]]:
    """Yields what every application's user says, and whether to stream the answer."""
    yield "Hello", False
    for n in range(1, 6):
        yield f"Where is order GC{n}047? It was a present for my aunt.", n % 2 == 1
        yield f"Please leave parcel {n} with the neighbour.", n % 2 == 0


def find_order(order: str) -> str:
    """Finds an order."""
    return json.dumps({"order": order, "status": "shipped", "items": ["a rose", "a spade", "some compost"]})


def chat_completions() -> Iterator[Said]:
    """Sends the last two turns."""
    client, turns = openai.OpenAI(), []
    tools = [{"type": "function", "function": {"name": "find_order", "parameters": SCHEMA}}]
    for text, streams in inputs():
        turns.append([{"role": "user", "content": text}])
        yield Said("user", text)
        while turns[-1][-1]["role"] != "assistant":
            messages = [{"role": "system", "content": INSTRUCTIONS}] + [m for turn in turns[-3:] for m in turn]
            if streams:
                with client.chat.completions.stream(model="gpt-4o", messages=messages, tools=tools) as stream:
                    answer = stream.get_final_completion().choices[0].message
            else:
                answer = client.chat.completions.create(model="gpt-4o", messages=messages, tools=tools).choices[0].message
            turns[-1].append(answer.model_dump(exclude_none=True))
            yield answered(answer.content, [(c.function.name, json.loads(c.function.arguments)) for c in answer.tool_calls or []])
            for call in answer.tool_calls or []:
                result = find_order(**json.loads(call.function.arguments))
                turns[-1].append({"role": "tool", "tool_call_id": call.id, "content": result})
                yield Said("tool", result)


def responses() -> Iterator[Said]:
    """Sends no history, and chains each request to the response before."""
    client, previous = openai.OpenAI(), openai.omit
    tools = [{"type": "function", "name": "find_order", "parameters": SCHEMA}]
    for text, streams in inputs():
        yield Said("user", text)
        new = text
        while new:
            answer = client.responses.create(
                model="gpt-4o", instructions=INSTRUCTIONS, input=new, tools=tools, previous_response_id=previous, stream=streams
            )
            if streams:
                answer = list(answer)[-1].response
            calls = [item for item in answer.output if item.type == "function_call"]
            yield answered(answer.output_text, [(call.name, json.loads(call.arguments)) for call in calls])
            previous, new = answer.id, []
            for call in calls:
                result = find_order(**json.loads(call.arguments))
                new.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
                yield Said("tool", result)


def messages() -> Iterator[Said]:
    """Sends everything, with all but the last tool result cleared."""
    client, history, results = anthropic.Anthropic(), [], []
    fixed = {"model": "claude-haiku-4-5", "max_tokens": 100, "system": INSTRUCTIONS}
    fixed["tools"] = [{"name": "find_order", "input_schema": SCHEMA}]
    for text, streams in inputs():
        history.append({"role": "user", "content": text})
        yield Said("user", text)
        while history[-1]["role"] == "user":
            for old in results[:-1]:
                old["content"] = "[cleared]"
            if streams:
                with client.messages.stream(messages=history, **fixed) as stream:
                    answer = stream.get_final_message()
            else:
                answer = client.messages.create(messages=history, **fixed)
            history.append({"role": "assistant", "content": answer.content})
            yield answered(answer.content[0].text, [(call.name, call.input) for call in answer.content[1:]])
            for call in answer.content[1:]:
                results.append({"type": "tool_result", "tool_use_id": call.id, "content": find_order(**call.input)})
                history.append({"role": "user", "content": [results[-1]]})
                yield Said("tool", results[-1]["content"])


def langchain_agent() -> Iterator[Said]:
    """Has LangChain replace all but the last messages with a summary."""
    summarise = SummarizationMiddleware(ChatOpenAI(model="summarizer"), trigger=("tokens", 250), keep=("messages", 4))
    agent = create_agent(
        ChatOpenAI(model="gpt-4o"), tools=[find_order], system_prompt=INSTRUCTIONS, middleware=[summarise], checkpointer=InMemorySaver()
    )
    for text, _ in inputs():
        yield Said("user", text)
        for step in agent.stream({"messages": [("user", text)]}, {"configurable": {"thread_id": "1"}}, stream_mode="updates"):
            for m in (step.get("model") or step.get("tools") or {}).get("messages", []):
                if isinstance(m, AIMessage):
                    yield answered(m.content, [(call["name"], call["args"]) for call in m.tool_calls])
                else:
                    yield Said("tool", m.content)


def local_model() -> Iterator[Said]:
    """Sends a real model the last exchange alone."""
    client, history = openai.OpenAI(), []
    for n, text in enumerate(["My name is Ines. Say hello.", "Name one fruit.", "Name one colour.", "What is my name?"]):
        history.append({"role": "user", "content": text})
        request = {"model": "smollm2", "messages": history[-3:], "max_tokens": 20, "temperature": 0}
        if n % 2:
            reply = "".join(chunk.choices[0].delta.content or "" for chunk in client.chat.completions.create(stream=True, **request))
        else:
            reply = client.chat.completions.create(**request).choices[0].message.content
        history.append({"role": "assistant", "content": reply})
        yield from (Said("user", text), Said("assistant", reply))


APPS: list[Callable[[], Iterator[Said]]] = [chat_completions, responses, messages, langchain_agent, local_model]

if __name__ == "__main__":
    running = {app.__name__: app() for app in APPS if app.__name__ in sys.argv[1:]}
    said: dict[str, list[Said]] = {name: [] for name in running}
    # The applications take turns, so that their conversations run side by side.
    while running:
        for name, app in list(running.items()):
            if (next_said := next(app, None)) is None:
                del running[name]
            else:
                said[name].append(next_said)
    json.dump(said, sys.stdout, default=asdict)
