package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/prose"
	"memplay/memory/recall"
	"memplay/memory/transcript"
)

const replayUsage = `Usage: memplay replay FILE [flags]

Runs a scenario file through a strategy. It keeps the recorded replies and runs only memory.
FILE is an OpenAI-style message list in JSON, or - for standard input.
`

type replayOptions struct{ json, prompts, ask bool }

func (o *replayOptions) define(f *pflag.FlagSet) {
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.prompts, "prompts", false, "Print each turn's prompt")
	f.BoolVar(&o.ask, "ask", false, "Have the model answer the probes")
}

func replay(ctx context.Context, args []string, env Env) error {
	var o replayOptions
	f := newFlags(env, replayUsage, o.define)
	if err := f.parse(args); err != nil {
		return err
	}
	if f.NArg() != 1 {
		return memory.InputError("replay takes one FILE, or - for standard input; see memplay replay --help")
	}
	crew, err := f.crew()
	if err != nil {
		return err
	}
	scenario, err := readScenario(f.Arg(0), env)
	if err != nil {
		return err
	}
	if scenario.Instructions != "" && !f.Changed("instructions") {
		f.settings.Instructions = scenario.Instructions
	}

	crew.Owner, crew.Index = lab.CacheOwner(scenario.Transcript), &recall.Index{}
	if memory.New(f.settings).RealCallsPerTurn() > 0 {
		store, _, err := f.openStore(ctx)
		if err != nil {
			return err
		}
		defer store.Close()
		crew.Cache = store
	}
	result, err := runReplay(ctx, f, crew, scenario)
	if err != nil {
		return err
	}
	// The replay is worth printing even if a model failed.
	var unanswered error
	if o.ask {
		unanswered = askProbes(ctx, env, crew, result)
	}
	if o.json {
		out := json.NewEncoder(env.Stdout)
		out.SetEscapeHTML(false)
		out.SetIndent("", "  ")
		err = out.Encode(result.JSON(o.prompts))
	} else {
		err = printReplay(env.Stdout, scenario.Title, result, o.prompts)
	}
	return cmp.Or(err, unfinished(result), unanswered)
}

// unfinished reports a failure that the rest of the replay did not make good.
func unfinished(r *lab.Replay) error {
	m := r.Memory
	if pending := max(m.PendingCount(), len(m.Transcript)-m.NotedTo()); pending > 0 {
		return fmt.Errorf("the summariser failed, and left %s pending; run again to go on from the first failed call", prose.Count(pending, "message"))
	}
	if warning := r.Turns[len(r.Turns)-1].Warning(); warning != "" {
		return errors.New(warning)
	}
	for _, probe := range r.Probes {
		if probe.Warning != "" {
			return fmt.Errorf("the probe %q: %s", prose.Excerpt(probe.Question, 60), probe.Warning)
		}
	}
	return nil
}

func readScenario(path string, env Env) (*transcript.Scenario, error) {
	name, source := "standard input", env.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, memory.InputError(err.Error())
		}
		defer file.Close()
		name, source = path, file
	}
	scenario, err := transcript.Read(source, 0)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, memory.InputError(err.Error())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(scenario.Skipped) > 0 {
		fmt.Fprintf(env.Stderr, "Skipped %s.\n", strings.Join(scenario.Skipped, " and "))
	}
	return scenario, nil
}

// runReplay says what it will spend, and then reports each turn that calls a real model.
func runReplay(ctx context.Context, f *flags, crew model.Crew, s *transcript.Scenario) (*lab.Replay, error) {
	if crew.Cache != nil {
		calls, err := lab.Forecast(ctx, s, f.settings, crew)
		if err != nil {
			return nil, err
		}
		if calls > 0 {
			fmt.Fprintf(f.env.Stderr, "Making up to %s to real models. Ctrl+C stops; finished calls stay cached.\n", prose.Count(calls, "call"))
		}
	}
	spent := func(c memory.Call) bool {
		return c.Model != memory.Builtin && c.Model != memory.Scripted && !c.Cached && c.Failure != string(model.ErrGaveUp)
	}
	return lab.Run(ctx, s, f.settings, crew, func(t memory.Turn) {
		if slices.ContainsFunc(t.Calls(), spent) {
			fmt.Fprintf(f.env.Stderr, "Turn %d of %d: %s\n", t.Number(), s.Transcript.Turns(), cmp.Or(t.Warning(), t.Notice(), "done"))
		}
	})
}

func askProbes(ctx context.Context, env Env, crew model.Crew, result *lab.Replay) error {
	if s, questions := result.Memory.Settings, len(result.Probes); s.Model != memory.Builtin {
		fmt.Fprintf(env.Stderr, "Asking %s %s, in up to %s.\n", s.Model, prose.Count(questions, "question"), prose.Count(questions*s.CallsPerReply(), "call"))
	}
	return result.Ask(ctx, crew)
}
