package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/model/builtin"
	"memplay/memory/prose"
	"memplay/memory/transcript"
	"memplay/storage/sqlite"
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
	models, err := f.catalog()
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

	result, err := runReplay(ctx, f, models, scenario)
	if err != nil {
		return err
	}
	// The replay is worth printing even if a model failed.
	var unanswered error
	if o.ask {
		unanswered = askProbes(ctx, env, models, result)
	}
	if o.json {
		out := json.NewEncoder(env.Stdout)
		out.SetEscapeHTML(false)
		out.SetIndent("", "  ")
		err = out.Encode(result.JSON(o.prompts))
	} else {
		err = printReplay(env.Stdout, scenario.Title, result, o.prompts)
	}
	if pending := result.Memory.PendingCount(); err == nil && pending > 0 {
		err = fmt.Errorf("the summariser failed, and left %s pending; run again to go on from the first failed call", prose.Count(pending, "message"))
	}
	return cmp.Or(err, unanswered)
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
	scenario, err := transcript.ReadScenario(source)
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

// runReplay opens the database, for its call cache, only if a real model summarises.
func runReplay(ctx context.Context, f *flags, models *model.Catalog, s *transcript.Scenario) (result *lab.Replay, err error) {
	start := memory.New(f.settings)
	if start.Settings.Summarizer == memory.Builtin || !start.Strategy().Summarizes {
		return lab.Run(ctx, s, f.settings, builtin.Model{}, func(memory.Turn) {})
	}
	path, err := f.databasePath()
	if err != nil {
		return nil, err
	}
	store, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	owner := lab.CacheOwner(s.Transcript)
	if calls := lab.Forecast(ctx, s.Transcript, f.settings, models.Summarizer(store, owner, model.CacheOnly)); calls > 0 {
		fmt.Fprintf(f.env.Stderr, "Making up to %s to %s. Ctrl+C stops; finished calls stay cached.\n", prose.Count(calls, "summary call"), start.Settings.Summarizer)
	}
	return lab.Run(ctx, s, f.settings, models.Summarizer(store, owner, model.MayCall), func(t memory.Turn) {
		if t.Fold != nil && !t.Fold.Call.Cached {
			status := cmp.Or(t.Warning(), t.Notice(), "summarised")
			fmt.Fprintf(f.env.Stderr, "Turn %d of %d: %s\n", t.Number(), s.Transcript.Turns(), status)
		}
	})
}

func askProbes(ctx context.Context, env Env, models *model.Catalog, result *lab.Replay) error {
	spec := result.Memory.Settings.Model
	replier, err := models.Get(spec)
	if err != nil {
		return err
	}
	if spec != memory.Builtin {
		fmt.Fprintf(env.Stderr, "Asking %s %s.\n", spec, prose.Count(len(result.Probes), "question"))
	}
	return result.Ask(ctx, replier)
}
