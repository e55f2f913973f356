// Runs exported functions on the jobs on standard input, and prints the requests of each. Its folder must reach js-tiktoken.
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";

const all = [];
for (const [i, job] of (await json(process.stdin)).entries()) {
  const file = new URL(`function-${i}.mts`, import.meta.url);
  writeFileSync(file, job.Code);
  const { prepare, newState } = await import(file);
  const extra = [...(job.HasState ? [newState()] : []), ...(job.Compacts ? [async () => job.Summaries.shift()] : [])];
  const opening = job.API === "anthropic" ? [job.System] : [];
  const requests = [];
  for (const r of job.Requests) {
    requests.push(await prepare(...opening, job.Messages.slice(0, r.Messages), ...extra, ...(job.WhenCold ? [r.Time] : [])));
  }
  all.push(requests);
}
console.log(JSON.stringify(all));
