"""Prints the seconds that LangChain takes to trim, and to clear, every request of some conversations at each of some limits."""

import json
import sys
import time
from typing import Callable

from langchain.agents.middleware import ClearToolUsesEdit
from langchain_core.messages import BaseMessage, convert_to_messages, trim_messages
from langchain_core.messages.utils import count_tokens_approximately


def trim(history: list[BaseMessage], limit: int) -> None:
    trim_messages(history, max_tokens=limit, token_counter=count_tokens_approximately, start_on="human", include_system=True)


def clear(history: list[BaseMessage], limit: int) -> None:
    # The middleware also makes a deep copy of the history, which a sweep can do without.
    ClearToolUsesEdit(trigger=limit).apply(history[1:], count_tokens=count_tokens_approximately)


def seconds(policy: Callable[[list[BaseMessage], int], None], conversations: list[list[BaseMessage]], limits: list[int]) -> float:
    started = time.perf_counter()
    for messages in conversations:
        for limit in limits:
            for index, message in enumerate(messages):
                if message.type == "ai":
                    policy(messages[:index], limit)
    return time.perf_counter() - started


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        conversations = [convert_to_messages(json.loads(line)["messages"]) for line in file]
    limits = [int(limit) for limit in sys.argv[2:]]
    print(seconds(trim, conversations, limits), seconds(clear, conversations, limits))


main()
