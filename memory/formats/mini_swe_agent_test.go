package formats_test

import (
	"fmt"
	"testing"
)

func miniSWERun(messages ...string) string {
	const start = `{"role": "system", "content": "Use bash."}, {"role": "user", "content": "Fix it."}`
	return `{"trajectory_format": "mini-swe-agent-1", "messages": ` + list(append([]string{start}, messages...)...) + `}`
}

func said(role, text string) string {
	return fmt.Sprintf(`{"role": %q, "content": %s}`, role, quoted(text))
}

func TestMiniSWEAgentRuns(t *testing.T) {
	const listing = "Look.\n```bash\nls\n```"
	const listed = "Look.\n" + `[calls bash({"command":"ls"})]`
	wantReadings(t, "mini-swe-agent", map[string]rightReading{
		"commands in the text": {
			file:  miniSWERun(said("assistant", listing), said("user", "a.py"), said("assistant", listing), said("user", "b.py"), said("exit", "Done")),
			texts: []string{"Fix it.", listed, "bash: a.py", listed, "bash: b.py"}, instructions: "Use bash.",
		},
		"a reply with two commands, and the complaint about it": {
			file:  miniSWERun(said("assistant", listing+"\n"+listing), said("user", "Give exactly one.")),
			texts: []string{"Fix it.", listing + "\n" + listing + "\n[calls bash({})]", "bash: Give exactly one."}, instructions: "Use bash.",
		},
		"a new task": {
			file:  miniSWERun(said("assistant", listing), said("user", "a.py"), said("user", "The user added a new task: test it"), said("assistant", listing)),
			texts: []string{"Fix it.", listed, "bash: a.py", "The user added a new task: test it", listed}, instructions: "Use bash.",
		},
		"real tool calls": {
			file: miniSWERun(
				`{"role": "assistant", "content": "Look.", "tool_calls": [{"id": "c", "function": {"name": "bash", "arguments": "{\"command\":\"ls\"}"}}]}`,
				`{"role": "tool", "tool_call_id": "c", "content": "a.py"}`),
			texts: []string{"Fix it.", listed, "bash: a.py"}, instructions: "Use bash.",
		},
	})
}
