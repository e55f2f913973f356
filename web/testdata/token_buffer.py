"""Replays the JSON list of texts on stdin through LangChain's token buffer, and prints the seconds that it took."""
import json
import sys
import time

from langchain.memory import ConversationTokenBufferMemory
from langchain_openai import ChatOpenAI

texts = json.load(sys.stdin)
counter = ChatOpenAI(model="gpt-4o", api_key="unused")  # it only counts
counter.get_num_tokens("Load the vocabulary before the clock starts.")
memory = ConversationTokenBufferMemory(llm=counter, max_token_limit=int(sys.argv[1]))

start = time.perf_counter()
for said, replied in zip(texts[::2], texts[1::2]):
    memory.save_context({"input": said}, {"output": replied})
print(time.perf_counter() - start)
