package memtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"memplay/memory/conversation"
)

// AgentLog makes up a coding agent's session of some turns. In each it lists files as JSON, reads a long one, runs the tests a few times,
// and edits lines from the middle of a file that it read, in this turn or now and then in the one before. Every other turn follows a pause of an hour.
func AgentLog(seed uint64, turns int) (t conversation.Transcript) {
	random, now := rand.New(rand.NewPCG(seed, 1)), time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	var turn []*conversation.Message
	say := func(m *conversation.Message) {
		now = now.Add(5 * time.Second)
		m.Time, turn = now, append(turn, m)
	}
	call := func(tool, arguments, result string) {
		id := fmt.Sprint("call_", len(t)+len(turn))
		say(conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: tool, Arguments: arguments}))
		say(conversation.NewResultMessage(id, tool, result))
	}
	var files [][]string
	for n := range turns {
		turn, now = nil, now.Add(time.Duration(n%2)*time.Hour)
		say(conversation.NewMessage(conversation.User, fmt.Sprintf("Please fix the rounding in größe module %d.", n)))
		var entries, lines []string
		for i := range 12 {
			entries = append(entries, fmt.Sprintf(`{"path": "src/part%d_%d.py", "kilobytes": %d.50, "tags": []}`, n, i, random.IntN(90)))
		}
		call("list", `{"folder":"src"}`, "[\n  "+strings.Join(entries, ",\n  ")+"\n]")
		for i := range 80 + random.IntN(80) {
			lines = append(lines, fmt.Sprintf("total_%d_%d = price * %d + fee  # 价格 🧾", n, i, random.IntN(1000)))
		}
		files = append(files, lines)
		call("read", fmt.Sprintf(`{"path":"src/part%d_3.py"}`, n), strings.Join(lines, "\n"))
		for range 2 + random.IntN(3) {
			call("run", `{"command":"pytest"}`, strings.Repeat("tests ........ passed\n", 20+random.IntN(200)))
		}
		edited := max(0, n-random.IntN(3)/2)
		old, _ := json.Marshal(strings.Join(files[edited][40:43], "\n")) // a text always encodes
		call("edit", fmt.Sprintf(`{"path":"src/part%d_3.py","old_string":%s,"new_string":"pass"}`, edited, old), "Done.")
		say(conversation.NewMessage(conversation.Assistant, "That is fixed."))
		t = t.Append(turn...)
	}
	return t
}
