//go:build unix

package cli_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/kballard/go-shellquote"

	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/memtest"
	"memplay/memory/memtest/verify"
)

func shell(script string) string { return shellquote.Join("sh", "-c", script) }

// edits is a command that changes each line by a script of sed's.
func edits(script string) string {
	return shell(`while IFS= read -r line; do printf '%s\n' "$line" | sed -E ` + shellquote.Join(script) + `; done`)
}

func checkCommand(t *testing.T, line string, flags ...string) result {
	t.Helper()
	return run(t, noVariables, memtest.Orders(0, 2), append([]string{"check", "-", "--all", "--memory-command", line}, flags...)...)
}

func TestACommandThatChangesNothingIsFullHistory(t *testing.T) {
	got := decoded[collection.CheckJSON](t, checkCommand(t, "cat", "--json"))
	want := decoded[collection.CheckJSON](t, checkCommand(t, "cat", "--json", "--strategy", "buffer"))
	verify.Equal(t, got.Settings.Strategy, "command")
	verify.Equal(t, got.Passed, true)
	verify.Equal(t, got.TotalTokens, want.TotalTokens)
	verify.Equal(t, got.JSON, want.JSON)
}

func TestCheckFailsOnAPromptThatIsBrokenWhateverItKeeps(t *testing.T) {
	for script, want := range map[string]lab.FaultKind{
		`s/"tool_call_id":"find"/"tool_call_id":"other"/`: lab.Unpaired,
		`s/"name": ?"cancel"\}/"name":"other"}/`:          lab.ToolMissing,
		`s/,\{"role":"user","content":"Cancel it."\}//`:   lab.TaskLost,
	} {
		r := checkCommand(t, edits(script), "--json", "--target", "0")
		if faults := decoded[collection.CheckJSON](t, r).Faults; r.code != 1 || len(faults) == 0 || faults[0].Kind != want {
			t.Errorf("%s: got %+v", script, r)
		}
	}
	quotesTheTask := strings.Replace(memtest.Order(1, 0), "You look after orders.", "Act on: Cancel it.", 1)
	dropsTheTask := edits(`s/,\{"role":"user","content":"Cancel it."\}//`)
	wantPhrases(t, run(t, noVariables, quotesTheTask, "check", "-", "--memory-command", dropsTheTask).stdout, []string{"lacks the task"}, nil)

	tooLong := strings.Replace(memtest.Order(1, 0), "I have it.", strings.Repeat("word ", 9000), 1)
	tooLong = strings.ReplaceAll(tooLong, `{"role":"assistant"`, `{"model":"gpt-4","role":"assistant"`)
	r := run(t, noVariables, tooLong, "check", "-", "--price-as", "openai:gpt-4", "--strategy", "buffer")
	wantPhrases(t, r.stdout, nil, []string{"context window"}) // the recording had the same fault
	r = run(t, noVariables, memtest.Order(1, 0), "check", "-", "--price-as", "openai:gpt-4", "--instructions", strings.Repeat("word ", 9000))
	wantPhrases(t, r.stdout, []string{"the request for message 2 is over the model's context window", "needs cannot judge that"}, nil)
	verify.Equal(t, r.code, 1)
}

func TestAFaultOfACommandNamesTheRequestAndQuotesItsStderr(t *testing.T) {
	const first = `IFS= read -r line; printf '%s\n' "$line"; read -r line; echo "last words" >&2; `
	for script, want := range map[string]string{
		`exit 3`:                          "ended with exit status 3",
		`exit 0`:                          "ended without an answer",
		`sleep 60`:                        "gave no answer in 2s",
		`echo "debug: 4 messages"; cat`:   `printed "debug: 4 messages"`,
		`echo '{"messages": [}'; cat`:     "which is no answer",
		`echo '{"result": []}'; cat`:      `no list of "messages"`,
		`echo '{"messages": [7]}'; cat`:   "messages[0], which cannot be read",
		`head -c 70000000 /dev/zero; cat`: "a line of over 64 MB",
		`echo '{"messages": [], "cache_marks": [0]}'; cat`: "cache_marks",
	} {
		r := run(t, noVariables, memtest.Order(1, 0), "replay", "-", "--memory-command", shell(first+script), "--timeout", "2s")
		_, message, _ := strings.Cut(r.stderr, "memplay: ")
		wantPhrases(t, message, []string{"the request for message 4", want, "last words"}, nil)
		verify.Equal(t, r.code, 1)
	}
	wantPhrases(t, checkCommand(t, shell(`cat; echo '{"messages": []}'`)).stderr, []string{"more lines than it was sent"}, nil)
	verify.Equal(t, checkCommand(t, "no-such-program").code, 2)
}

func TestACommandsOwnCallsAndMarksAreOnTheBill(t *testing.T) {
	file := strings.Replace(memtest.Order(1, 3), "You look after orders.", strings.Repeat("Mind the rules. ", 1000), 1)
	costWith := func(fields string) float64 {
		line := edits(`s/\}$/` + fields + `}/`)
		r := run(t, noVariables, file, "check", "-", "--json", "--price-as", "anthropic:claude-sonnet-4-6", "--memory-command", line)
		return decoded[collection.CheckJSON](t, r).Cost
	}
	const requests, dollarsEach = 7, 2.0
	plain := costWith("")
	wantSameCost(t, "with calls", costWith(`,"calls":[{"model":"gpt-4.1","input_tokens":1000000}]`), plain+requests*dollarsEach)
	if none, first := costWith(`,"cache_marks":[]`), costWith(`,"cache_marks":[0]`); none < 2*first || first <= plain {
		t.Errorf("it costs %g with no marks, %g with one on the instructions, and %g by default", none, first, plain)
	}
}

func TestOnlyAFlagNamesACommand(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "touch ran"
	getenv := func(name string) string { return map[string]string{"MEMPLAY_MEMORY_COMMAND": line}[name] }
	for _, settings := range []string{`{"strategy": "command"}`, `{"strategy": "command", "memory_command": "` + line + `"}`} {
		file := strings.Replace(memtest.Order(1, 0), "{", `{"settings": `+settings+`, `, 1)
		run(t, getenv, file, "replay", "-")
		verify.Equal(t, run(t, getenv, file, "replay", "-", "--strategy", "command").code, 2)
		verify.Equal(t, run(t, getenv, file, "tune", "-", "--vary", "memory-command="+line).code, 2)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the command was run")
	}
}

func TestTuneTakesACommandAsThePointToBeat(t *testing.T) {
	r := run(t, noVariables, memtest.Orders(0, 2, 1), "tune", "-", "--all", "--json", "--memory-command", "cat")
	verify.Equal(t, r.tuning(t).Current.Settings.Strategy, "command")
	r = run(t, noVariables, memtest.Orders(0, 2, 1), "tune", "-", "--all", "--memory-command", edits(`s/"name": ?"cancel"\}/"name":"other"}/`))
	wantPhrases(t, r.stdout, []string{"leave out a tool that is called"}, []string{"Keep what you have"})
}

// The command and its child each hold a pipe open, whose end therefore shows that both have gone.
func TestCtrlCLeavesNoProcessBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "order.json", memtest.Order(1, 0))
	must(t, syscall.Mkfifo("alive", 0o600))
	const script = `trap "" INT TERM; exec 3>alive; sleep 600 & echo started >&3; wait`
	memplay := exec.CommandContext(t.Context(), os.Args[0], "check", "order.json", "--memory-command", shell(script))
	memplay.Env = []string{"MEMPLAY_TEST_AS_MAIN=1", "PATH=" + os.Getenv("PATH")}
	must(t, memplay.Start())
	alive, err := os.Open("alive")
	must(t, err)
	defer alive.Close()
	lines := bufio.NewScanner(alive)
	verify.Equal(t, lines.Scan(), true)
	must(t, memplay.Process.Signal(os.Interrupt))
	if err := memplay.Wait(); err == nil {
		t.Error("a check that was stopped passed")
	}
	verify.Equal(t, lines.Scan(), false)
}
