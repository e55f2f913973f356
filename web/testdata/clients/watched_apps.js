// Small applications on the real JavaScript clients. They take their base URLs from the environment, as a user's would.
// Each one named on the command line holds a conversation. The output is JSON: for each, what was said, as the application knows it.
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { z } from "zod";

const instructions = "You help the customers of a garden centre.";
const findOrder = ({ order }) => JSON.stringify({ order, status: "shipped" });

// Each call is written after the text, as its name and its arguments.
const answered = (text, calls) => ({ role: "assistant", content: text + calls.map(([name, input]) => ` ${name}${JSON.stringify(input)}`).join("") });

const inputsOf = (name) => [`Hello from ${name}`, "Where is order GC1047?", "Leave it with the neighbour.", "And order GC2047?"];

// It sends the last two turns, and streams every second answer.
async function openAIClient(name) {
  const client = new OpenAI();
  const tools = [{ type: "function", function: { name: "find_order", parameters: { type: "object" } } }];
  const turns = [];
  const said = [];
  for (const [n, content] of inputsOf(name).entries()) {
    const turn = [{ role: "user", content }];
    turns.push(turn);
    said.push(turn[0]);
    while (turn.at(-1).role !== "assistant") {
      const request = { model: "gpt-4o", tools, messages: [{ role: "system", content: instructions }, ...turns.slice(-2).flat()] };
      const completion = await (n % 2 ? client.chat.completions.stream(request).finalChatCompletion() : client.chat.completions.create(request));
      const answer = completion.choices[0].message;
      const calls = answer.tool_calls ?? [];
      const results = calls.map((call) => ({ role: "tool", tool_call_id: call.id, content: findOrder(JSON.parse(call.function.arguments)) }));
      turn.push(answer, ...results);
      said.push(answered(answer.content, calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)])), ...results);
    }
  }
  return said;
}

// It sends the whole history, streams every second turn, and has another call name the chat.
async function aiSDK(name, model) {
  const tools = { find_order: tool({ inputSchema: z.object({ order: z.string() }), execute: findOrder }) };
  const messages = [];
  const said = [];
  for (const [n, content] of inputsOf(name).entries()) {
    if (n === 0) await generateText({ model, instructions: "Name the chat.", prompt: content });
    messages.push({ role: "user", content });
    said.push(messages.at(-1));
    const result = await (n % 2 ? streamText : generateText)({ model, instructions, messages, tools, stopWhen: stepCountIs(3) });
    for (const step of await result.steps) {
      said.push(answered(step.text, step.toolCalls.map((call) => [call.toolName, call.input])));
      said.push(...step.toolResults.map(({ output }) => ({ role: "tool", content: output })));
    }
    messages.push(...(await result.responseMessages));
  }
  return said;
}

const apps = {
  openai: openAIClient,
  ai_sdk_responses: (name) => aiSDK(name, openai("gpt-4o")),
  ai_sdk_chat: (name) => aiSDK(name, openai.chat("gpt-4o")),
  ai_sdk_anthropic: (name) => aiSDK(name, anthropic("claude-sonnet-4-6")),
};
const names = process.argv.slice(2);
console.log(JSON.stringify(Object.fromEntries(await Promise.all(names.map(async (name) => [name, await apps[name](name)])))));
