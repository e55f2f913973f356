// The Vercel AI SDK's pruneMessages as a memory command. It needs the package ai, and its argument says which calls to drop.
import { createInterface } from "node:readline";
import { pruneMessages } from "ai";

const toCall = (c) => ({ type: "tool-call", toolCallId: c.id, toolName: c.function.name, input: JSON.parse(c.function.arguments) });
const toResult = (m) => ({ type: "tool-result", toolCallId: m.tool_call_id, toolName: m.name, output: { type: "text", value: m.content } });

function toModelMessage(m) {
  if (m.role === "tool") return { role: "tool", content: [toResult(m)] };
  if (!m.tool_calls) return m;
  return { role: "assistant", content: [...(m.content ? [{ type: "text", text: m.content }] : []), ...m.tool_calls.map(toCall)] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const messages = JSON.parse(line).messages.map(toModelMessage);
  const kept = pruneMessages({ messages, toolCalls: process.argv[2] ?? "before-last-2-messages", emptyMessages: "remove" });
  console.log(JSON.stringify({ messages: kept })); // memplay reads the SDK's own shape too
}
