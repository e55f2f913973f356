package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/prose"
)

const replayUsage = `Usage: memplay replay FILE [flags]

Runs a conversation through a strategy. It keeps the recorded replies and runs only memory.
`

type replayOptions struct{ json, prompts, ask bool }

func (o *replayOptions) define(f *pflag.FlagSet) {
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.prompts, "prompts", false, "Print each turn's prompt")
	f.BoolVar(&o.ask, "ask", false, "Have the model answer the probes")
}

func replay(ctx context.Context, args []string, env Env) error {
	var o replayOptions
	s, err := newStudy("replay", replayUsage, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close()
	replayer, _, err := s.replayer(ctx, s.scenario.Probes, s.settings)
	if err != nil {
		return err
	}
	result, err := replayer.Replay(ctx, s.settings, model.MayCall, func(t memory.Turn) {
		if slices.ContainsFunc(t.Calls(), memory.Call.Spent) {
			fmt.Fprintf(env.Stderr, "Turn %d of %d: %s\n", t.Number(), replayer.Transcript.Turns(), cmp.Or(t.Warning(), t.Notice(), "done"))
		}
	})
	if err != nil {
		return err
	}
	// The replay is worth printing even if a model failed.
	var unanswered error
	if o.ask {
		unanswered = askProbes(ctx, env, replayer, result)
	}
	if o.json {
		err = printJSON(env.Stdout, result.JSON(o.prompts))
	} else {
		err = printReplay(env.Stdout, s.scenario.Title, result, o.prompts, s.prices)
	}
	return cmp.Or(err, result.Unfinished(), unanswered)
}

func askProbes(ctx context.Context, env Env, replayer *lab.Replayer, result *lab.Replay) error {
	if s, questions := result.Memory.Settings, len(result.Probes); s.Model != memory.Builtin {
		fmt.Fprintf(
			env.Stderr,
			"Asking %s %s, in up to %s.\n",
			s.Model,
			prose.Count(questions, "question"),
			prose.Count(questions*s.CallsPerReply(), "call"),
		)
	}
	return replayer.Ask(ctx, result.Memory, replayer.Questions(), func(i int, a lab.Answer) { result.Probes[i].Answer = a.Text })
}
