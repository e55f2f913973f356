package lab

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pkoukk/tiktoken-go"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/tokens"
)

// biting gives each preset numbers at which it cuts or clears in a conversation of a few thousand tokens.
func biting(base memory.Settings, p *policy.Preset) memory.Settings {
	s := policy.WithChoice(base, p.Name)
	s.Limit, s.Flush, s.ClearTrigger = 3000, 300, min(s.ClearTrigger, 2000)
	s.Keep = memory.Optional[int]{Value: 10, Set: true}
	if !s.Trigger.Set {
		s.Trigger = memory.Optional[int]{Value: 2000, Set: true}
	}
	return s
}

// BenchmarkPreset sets a replay of the recorded conversations against one pass of tiktoken-go over their text. Counts are
// remembered by word, so only the first replay in a process is fair: run one preset at a time, with -benchtime 1x.
func BenchmarkPreset(b *testing.B) {
	file, err := os.ReadFile(filepath.Join(os.Getenv("MEMPLAY_TEST_DATA"), "airline.jsonl"))
	if err != nil {
		b.Skip("set MEMPLAY_TEST_DATA to a folder with airline.jsonl")
	}
	tokens.O200K.Load()
	tokens.CL100K.Load()
	for _, preset := range policy.Presets {
		b.Run(preset.Name, func(b *testing.B) {
			var replaying, tokenising time.Duration
			for b.Loop() {
				for line := range bytes.Lines(file) {
					scenario, err := formats.Read(bytes.NewReader(line), 0, formats.UsualLimits)
					if err != nil {
						b.Fatal(err)
					}
					tokenising += timeTokenising(b, scenario)
					replaying += timeReplay(b, scenario.Transcript, biting(scenario.Settings(policy.Defaults()), preset))
				}
			}
			b.ReportMetric(replaying.Seconds()*1000/float64(b.N), "replay-ms")
			b.ReportMetric(float64(replaying)/float64(tokenising), "times-tokenising")
		})
	}
}

func timeTokenising(b *testing.B, s *formats.Scenario) time.Duration {
	plain := plainEncoder(b)
	started := time.Now()
	plain.EncodeOrdinary(s.Instructions)
	plain.EncodeOrdinary(s.ToolSchemas)
	for _, m := range s.Transcript {
		plain.EncodeOrdinary(m.Readable())
	}
	return time.Since(started)
}

var loadPlainEncoder = sync.OnceValues(func() (*tiktoken.Tiktoken, error) { return tiktoken.GetEncoding(string(tokens.O200K)) })

func plainEncoder(b *testing.B) *tiktoken.Tiktoken {
	plain, err := loadPlainEncoder()
	if err != nil {
		b.Fatal(err)
	}
	return plain
}

func timeReplay(b *testing.B, t conversation.Transcript, s memory.Settings) time.Duration {
	started := time.Now()
	if _, err := NewReplayer(t, nil, memtest.Offline()).Replay(b.Context(), s, model.MayCall, nil); err != nil {
		b.Fatal(err)
	}
	return time.Since(started)
}

// BenchmarkRequest times the last turns of a conversation with tools, whose counts are known by then, at two lengths.
func BenchmarkRequest(b *testing.B) {
	const timedTurns = 10
	for _, preset := range policy.Presets {
		for _, messages := range []int{100, 10_000} {
			b.Run(fmt.Sprint(preset.Name, "/", messages), func(b *testing.B) {
				t, roles := lookUps(messages/4), memtest.Offline().Roles(model.MayCall)
				start := policy.New(biting(policy.Defaults(), preset))
				start = start.Rebuild(b.Context(), roles, t.UpTo(t.Turns()-timedTurns), nil)
				playLastTurns := func() {
					m := start
					for range timedTurns {
						m = m.Record(b.Context(), roles, t, nil).UpdateMemory(b.Context(), roles).After
					}
				}
				playLastTurns() // which counts the messages before them too
				for b.Loop() {
					playLastTurns()
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*2*timedTurns), "µs/request")
			})
		}
	}
}

// lookUps has turns of four messages and two requests.
func lookUps(turns int) (t conversation.Transcript) {
	for turn := range turns {
		id := fmt.Sprint("call_", turn)
		t = t.Append(
			conversation.NewMessage(conversation.User, fmt.Sprint("Where is parcel ", turn%50, "?")),
			conversation.NewCallMessage("", conversation.ToolCall{ID: id, Name: "track", Arguments: `{"all": true}`}),
			conversation.NewResultMessage(id, "track", strings.Repeat("scanned at the depot ", 60)),
			conversation.NewMessage(conversation.Assistant, "It is on its way."),
		)
	}
	return t
}
