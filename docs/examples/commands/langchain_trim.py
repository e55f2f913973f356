"""LangChain's trim_messages as a memory command. It needs langchain-core, and takes the limit as its argument."""

import json
import sys

from langchain_core.messages import convert_to_messages, trim_messages
from langchain_core.messages.utils import count_tokens_approximately

for line in sys.stdin.buffer:
    originals = json.loads(line)["messages"]
    messages = convert_to_messages([{**m, "id": str(i)} for i, m in enumerate(originals)])
    kept = trim_messages(
        messages,
        max_tokens=int(sys.argv[1]),
        token_counter=count_tokens_approximately,
        strategy="last",
        start_on="human",
        include_system=True,
    )
    print(json.dumps({"messages": [originals[int(m.id or 0)] for m in kept]}), flush=True)
