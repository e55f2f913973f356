package librarycode

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// expectation is what a trial wants of the requests.
type expectation int

const (
	// sameAndShortened is the same as our prediction, which is not the full history.
	sameAndShortened expectation = iota
	same
	// runs is for a program that says that it differs.
	runs
	// differsWithRealAdapter checks what the comment in LlamaIndex's program says of a live run.
	differsWithRealAdapter
)

type trial struct {
	name         string
	want         expectation
	settings     memory.Settings
	conversation conversation.Transcript
}

// settingsOf reads pairs such as "preset=langchain-trim limit=300".
func settingsOf(text string) memory.Settings {
	pairs := []string{"model", "openai:gpt-4o", "summarizer", "openai:" + summarizerName, "temperature", "0"}
	for pair := range strings.FieldsSeq(text) {
		pairs = append(pairs, strings.SplitN(pair, "=", 2)...)
	}
	return memtest.Settings(pairs...)
}

func ownTrials() (trials []trial) {
	add := func(want expectation, texts ...string) {
		for _, text := range texts {
			trials = append(trials, trial{text, want, settingsOf(text), gardenCentre()})
		}
	}
	add(sameAndShortened,
		"preset=langchain-summarize trigger=400 keep=4", "preset=langchain-summarize trigger=0 keep=1 summary_reads=100",
		"preset=langchain-summarize trigger=250 keep=6 summary_reads=0 clear_keep=1",
		"preset=langchain-trim limit=300", "preset=langchain-trim limit=650", "preset=langchain-trim limit=5",
		"preset=langchain-clear-tools clear_trigger=600 clear_keep=2", "preset=langchain-clear-tools clear_trigger=0 clear_keep=0",
		"preset=agents-session keep=0", "preset=agents-session keep=3", "preset=agents-session keep=4", "preset=agents-session keep=5",
		"preset=agents-session keep=9 clear=preview clear_by=turns clear_keep=1",
		"preset=agents-trimmer", "preset=agents-trimmer clear_keep=1 clear_over=0 model=openrouter:a/b",
		"preset=llamaindex limit=1000 flush=100", "preset=llamaindex limit=300", "preset=llamaindex limit=1200 flush=500 limit_share=50",
		"preset=llamaindex limit=500 top_p=0.5 model=openrouter:a/b", "preset=llamaindex limit=1400 flush=100",
		"preset=llamaindex limit=1700 flush=900", "preset=llamaindex limit=1650 flush=700",
		"strategy=none", "strategy=window k=2 model=openrouter:a/b", "strategy=window k=3 clear_keep=1",
		"strategy=token limit=450 evict=exchange counting=estimate", "strategy=trim limit=400 counting=estimate",
		"strategy=trim keep_by=messages keep=4", "preset=langchain-trim limit=900 limit_share=50 check=turn",
	)
	add(same, "strategy=buffer", "preset=langchain-summarize", "preset=langchain-summarize trigger=100 keep=", "preset=agents-session")
	add(runs,
		"strategy=summary", "strategy=summary-buffer", "strategy=summary-buffer limit=0", "strategy=inline-summary", "strategy=vector",
		"strategy=entity format=text agent=true", "strategy=token", "strategy=trim-summary", "preset=langchain-summarize trigger=9 keep=0",
		"preset=agents-trimmer clear_keep=0", "preset=llamaindex limit=0",
	)
	add(differsWithRealAdapter, "preset=llamaindex limit=1400 flush=100")
	for _, text := range []string{"preset=langchain-summarize trigger=400 keep=4", "preset=agents-trimmer", "preset=llamaindex limit=300"} {
		for name, instructions := range map[string]string{"awkward text": awkward, "no instructions": ""} {
			s := settingsOf(text)
			s.Instructions, s.SummaryPrompt = instructions, awkward
			trials = append(trials, trial{text + " with " + name, sameAndShortened, s, gardenCentre()})
		}
	}
	return trials
}

func recordedTrials(t *testing.T, dir string) (trials []trial) {
	for _, number := range []int{1, 2} {
		instructions, transcript := recorded(t, dir, number)
		for _, text := range []string{
			"preset=langchain-summarize trigger=1500 keep=6", "preset=langchain-trim limit=3000",
			"preset=langchain-clear-tools clear_trigger=1000", "preset=agents-session keep=7", "preset=agents-trimmer",
			"preset=llamaindex limit=2000 flush=300",
		} {
			s := settingsOf(text)
			s.Instructions = instructions
			trials = append(trials, trial{fmt.Sprint("airline ", number, " ", text), sameAndShortened, s, transcript})
		}
	}
	return trials
}

func TestProgramsSendWhatWePredict(t *testing.T) {
	interpreter := os.Getenv("MEMPLAY_TEST_PYTHON")
	if interpreter == "" {
		t.Skip("run under .ci/libraries")
	}
	trials := ownTrials()
	if dir := os.Getenv("MEMPLAY_TEST_DATA"); dir != "" {
		trials = append(trials, recordedTrials(t, dir)...)
	}
	jobs := make([]*job, len(trials))
	for i, trial := range trials {
		jobs[i] = newJob(t, trial.settings, trial.conversation)
		jobs[i].CountsCalls = trial.want == differsWithRealAdapter
	}
	failures := runJobs(t, interpreter, jobs)
	for i, trial := range trials {
		t.Run(trial.name, func(t *testing.T) {
			if failures[i] != "" {
				t.Fatalf("%s\n%s", failures[i], jobs[i].Code)
			}
			trial.check(t, jobs[i].model)
		})
	}
}

func (c trial) check(t *testing.T, model *scriptedModel) {
	model.mu.Lock()
	defer model.mu.Unlock()
	if len(model.requests) != len(model.answers) {
		t.Fatalf("%d of %d answers were asked for", len(model.requests), len(model.answers))
	}
	if c.want == runs {
		return
	}
	sent := model.requests[1:] // the first is the program's own greeting
	predicted, summaries := predict(t.Context(), c.settings, c.conversation)
	difference := firstDifference(sent, predicted)
	switch {
	case c.want == differsWithRealAdapter:
		if difference == "" {
			t.Error("the adapter's copies of the calls no longer count")
		}
	case difference != "":
		t.Error(difference)
	case len(model.summaryPrompts) != summaries:
		t.Errorf("%d summary calls were made, and %d predicted", len(model.summaryPrompts), summaries)
	}
	everything := settingsOf("strategy=buffer")
	everything.Instructions = c.settings.Instructions
	if full, _ := predict(t.Context(), everything, c.conversation); c.want == sameAndShortened && firstDifference(sent, full) == "" {
		t.Error("the settings left the full history as it was, so the trial shows nothing")
	}
	opening, _, _ := strings.Cut(policy.SummaryTemplate(&c.settings), "{summary}")
	for _, prompt := range model.summaryPrompts {
		if !strings.HasPrefix(prompt, opening) {
			t.Fatalf("the summariser was not given our prompt, but\n%s", prompt)
		}
	}
}
