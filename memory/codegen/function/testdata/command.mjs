// A memory command that calls exported functions. A conversation's name is the file of its function.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

async function load(path) {
  const { prepare, newState } = await import(path);
  const usage = JSON.parse(readFileSync(path + ".json"));
  return { prepare, usage, own: [...(usage.HasState ? [newState()] : []), ...(usage.Compacts ? [async () => usage.Summaries.shift()] : [])] };
}

function forAnthropic(messages) {
  const shaped = [];
  for (const m of messages) {
    const role = m.role === "tool" ? "user" : m.role;
    if (shaped.at(-1)?.role !== role) shaped.push({ role, content: [] });
    const blocks = shaped.at(-1).content;
    if (m.role === "tool") blocks.push({ type: "tool_result", tool_use_id: m.tool_call_id, content: m.content });
    else if (m.content) blocks.push({ type: "text", text: m.content });
    for (const c of m.tool_calls ?? []) blocks.push({ type: "tool_use", id: c.id, name: c.function.name, input: JSON.parse(c.function.arguments) });
  }
  return shaped;
}

const loaded = {};
for await (const line of createInterface({ input: process.stdin })) {
  let { conversation, messages } = JSON.parse(line);
  const { prepare, usage, own } = (loaded[conversation] ??= await load(conversation));
  const extra = [...own, ...(usage.WhenCold ? [usage.Seconds.shift()] : [])];
  if (usage.API === "anthropic") {
    const sent = await prepare(messages[0].content, forAnthropic(messages.slice(1)), ...extra);
    messages = [{ role: "system", content: sent.system }, ...sent.messages];
  } else {
    messages = await prepare(messages, ...extra);
  }
  const marks = messages.flatMap((m, i) => (JSON.stringify(m).includes('"cache_control"') ? [i] : []));
  console.log(JSON.stringify({ messages, cache_marks: marks }));
}
