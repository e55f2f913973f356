package memtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"memplay/memory/text/tokens"
)

// AgentRun describes a made-up session of a coding agent. Each call reads a file whose name the result before last gave.
// Its provider counts a quarter more tokens than we do, and has a cache that holds the request before.
type AgentRun struct {
	Seed  uint64
	Calls int
	// CallsPerTurn is 0 if all are in one turn.
	CallsPerTurn int
	// Start is the time of the first request. The next ones come ten seconds apart, and after any Pauses, which are by call from 1.
	Start  time.Time
	Pauses map[int]time.Duration
	// CompactsAt is the call before which a summary takes the place of the history, and MissesAt one that reads nothing. Either may be 0.
	CompactsAt, MissesAt int
	// CachesForAnHour and HasNoCache change the five minutes that an entry lasts.
	CachesForAnHour, HasNoCache bool
}

// These are the same in every AgentRun.
const (
	AgentModel = "claude-sonnet-4-6"
	// AgentPrefix is the tokens of the system prompt and the tools, which the log does not hold.
	AgentPrefix = 20_000
	// AgentOutput is the tokens that each answer is billed.
	AgentOutput  = 100
	AgentSummary = "We have been reading the files of the parser."
)

type agentLog struct {
	AgentRun
	lines []string
	now   time.Time
	// input is the size of the next request, and cached that of the entry which it may read.
	input, cached int
}

// ClaudeCodeLog writes the run as Claude Code would.
func (r AgentRun) ClaudeCodeLog() string {
	log := agentLog{AgentRun: r, input: AgentPrefix, now: cmp.Or(r.Start, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))}
	random := rand.New(rand.NewPCG(r.Seed, 1))
	file := func(call int) string { return fmt.Sprintf("part_%d_%d.go", r.Seed%1000, max(0, call)) }
	log.add("user", "", quoted("Fix the parser. Start with "+file(0)+"."), "Fix the parser. Start with "+file(0)+".")
	for call := 1; call <= r.Calls; call++ {
		if call == r.CompactsAt {
			log.input, log.cached = AgentPrefix, AgentPrefix
			log.add("user", `"isCompactSummary": true,`, quoted(AgentSummary), AgentSummary)
		}
		if r.CallsPerTurn > 0 && call > 1 && call%r.CallsPerTurn == 1 {
			log.add("user", "", quoted("Go on."), "Go on.")
		}
		arguments := `{"path":` + quoted(file(call-2)) + `}`
		log.answer(call, fmt.Sprintf(`[{"type": "tool_use", "id": "t%d", "name": "Read", "input": %s}]`, call, arguments), "Read "+arguments)
		var result strings.Builder
		for range 10 + random.IntN(40) {
			fmt.Fprintf(&result, "if depth > %d then return the rest of the line\n", random.IntN(900))
		}
		result.WriteString("see " + file(call))
		content := fmt.Sprintf(`[{"type": "tool_result", "tool_use_id": "t%d", "content": %s}]`, call, quoted(result.String()))
		log.add("user", "", content, result.String())
	}
	return strings.Join(log.lines, "\n") + "\n"
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

func (l *agentLog) answer(call int, content, text string) {
	l.now = l.now.Add(10*time.Second + l.Pauses[call])
	life, longWritten := 5*time.Minute, 0
	if l.CachesForAnHour {
		life = time.Hour
	}
	if l.Pauses[call] > life || call == l.MissesAt {
		l.cached = 0
	}
	fresh, read, written := 0, l.cached, l.input-l.cached
	switch {
	case l.HasNoCache:
		fresh, read, written = l.input, 0, 0
	case l.CachesForAnHour:
		longWritten = written
	}
	l.cached = l.input
	const details = `%s, "id": "msg_%d_%d", "model": %q, "usage": {"input_tokens": %d, "cache_read_input_tokens": %d, ` +
		`"cache_creation_input_tokens": %d, "cache_creation": {"ephemeral_1h_input_tokens": %d}, "output_tokens": %d}`
	l.add("assistant", "", fmt.Sprintf(details, content, l.Seed, call, AgentModel, fresh, read, written, longWritten, AgentOutput), text)
}

// add takes more members for the line, and the message's content with any members that follow it. text is what the provider counts.
func (l *agentLog) add(role, members, content, text string) {
	const line = `{"type": %q, "uuid": "u%d", "parentUuid": "u%d", "timestamp": %q, %s "message": {"role": %[1]q, "content": %[6]s}}`
	l.lines = append(l.lines, fmt.Sprintf(line, role, len(l.lines)+1, len(l.lines), l.now.Format(time.RFC3339), members, content))
	l.input += (tokens.O200K.Count(text) + 4) * 5 / 4
}
