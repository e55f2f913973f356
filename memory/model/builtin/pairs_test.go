package builtin_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// pair is a statement, a question that it answers, a phrase of that answer, and a question that it does not answer.
type pair struct{ Say, Ask, Expect, Unsaid string }

func readPairs(t *testing.T, path string) (pairs []pair) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &pairs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

// tally counts replies. A guess is one that says "not sure".
type tally struct{ asked, right, rightGuesses, wrongAndSure, sureOfUnsaid int }

func (c tally) percent(n int) float64 { return 100 * float64(n) / float64(c.asked) }

func (c tally) String() string {
	return fmt.Sprintf("of %d, %.1f%% right and sure, %.1f%% right as a guess, %.1f%% wrong and sure, %.1f%% sure of something never said",
		c.asked, c.percent(c.right), c.percent(c.rightGuesses), c.percent(c.wrongAndSure), c.percent(c.sureOfUnsaid))
}

// measure tells the model the statements of a group of pairs, and then some small talk. It puts each question to that one state of memory.
func measure(t *testing.T, s memory.Settings, pairs []pair) (c tally) {
	t.Helper()
	for group := range slices.Chunk(pairs, groupSize) {
		m, roles := policy.New(s), memtest.Offline().Roles(model.MayCall)
		send := func(text string) memory.Turn {
			m.Transcript = slices.Clip(m.Transcript)
			turn, err := m.Ask(t.Context(), roles, text, func(memory.Partial) {})
			if err != nil {
				t.Fatal(err)
			}
			return turn
		}
		for _, p := range group {
			m = send(p.Say).UpdateMemory(t.Context(), roles).After
		}
		m = send("ok thanks").UpdateMemory(t.Context(), roles).After
		for _, p := range group {
			c.add(t, p, send(p.Ask).Reply().Content, send(p.Unsaid).Reply().Content)
		}
	}
	return c
}

func (c *tally) add(t *testing.T, p pair, reply, unsaidReply string) {
	t.Helper()
	isSure := func(reply string) bool { return strings.Contains(reply, "“") && !strings.Contains(reply, guess) }
	_, quoted, _ := strings.Cut(reply, "“")
	c.asked++
	switch right := strings.Contains(prose.Fold(quoted), prose.Fold(p.Expect)); {
	case right && isSure(reply):
		c.right++
	case right:
		c.rightGuesses++
		note(t, "guessed", p.Say, p.Ask)
	case isSure(reply):
		c.wrongAndSure++
		note(t, "wrong", p.Say, p.Ask, reply)
	default:
		note(t, "missed", p.Say, p.Ask, quoted)
	}
	if isSure(unsaidReply) {
		c.sureOfUnsaid++
		note(t, "sure of the unsaid", p.Unsaid, unsaidReply)
	}
}

// note lists a miss on request. It never lists those of a set that is kept for measuring.
func note(t *testing.T, what string, texts ...string) {
	t.Helper()
	if os.Getenv("MEMPLAY_TEST_MISSES") != "" && strings.HasSuffix(t.Name(), "/tuning") {
		t.Logf("%s: %s", what, strings.Join(texts, " | "))
	}
}

// groupSize is how many statements stand in one conversation, so that each question has nine others to be confused by.
const groupSize = 10

// TestPairs holds the model to the figures in docs/models.md. With -v it prints them.
func TestPairs(t *testing.T) {
	for _, set := range []struct {
		file      string
		leastSure float64
	}{
		{file: "tuning", leastSure: 90},
		{file: "everyday", leastSure: 85},
		{file: "reworded", leastSure: 30},
	} {
		t.Run(set.file, func(t *testing.T) {
			pairs := readPairs(t, "testdata/"+set.file+".json")
			for _, strategy := range []string{"buffer", "summary"} {
				c := measure(t, withStrategy(strategy), pairs)
				t.Logf("%s: %s", strategy, c)
				if c.percent(c.right) < set.leastSure || c.percent(c.sureOfUnsaid) >= 10 {
					t.Errorf("%s: want %v%% right and sure, and under 10%% sure of something never said", strategy, set.leastSure)
				}
			}
			forgetful := memtest.Settings("strategy", "window", "k", "1")
			if c := measure(t, forgetful, pairs); c.right+c.rightGuesses+c.wrongAndSure+c.sureOfUnsaid > 0 {
				t.Errorf("once forgotten: %s", c)
			}
		})
	}
}
