package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

var replayHelp = help{
	usage: `Usage: memplay replay FILE [flags]

Runs a conversation through a strategy. It keeps the recorded replies and runs only memory.
`,
	examples: [2]string{
		`memplay replay chat.json --strategy window --k 3`,
		`memplay replay agent.jsonl --preset agents-trimmer --json`,
	},
	groups: []flagGroup{
		{title: "Conversation and memory", flags: "conversation as-person strategy preset limit memory-command"},
		{title: "Output", flags: "json prompts ask"},
	},
}

type replayOptions struct{ json, prompts, ask bool }

func (o *replayOptions) define(f *pflag.FlagSet) {
	f.BoolVar(&o.json, "json", false, "Print JSON instead of a table")
	f.BoolVar(&o.prompts, "prompts", false, "Print each turn's prompt")
	f.BoolVar(&o.ask, "ask", false, "Have the model answer the probes")
}

func replay(ctx context.Context, args []string, env Env) (err error) {
	var o replayOptions
	s, err := newStudy("replay", replayHelp, o.define, args, env)
	if err != nil {
		return err
	}
	defer s.close(ctx, &err)
	if err := s.openCacheFor(ctx, s.settings); err != nil {
		return err
	}
	e := experiment.OnFile(s.scenario, s.settings, s.prices, s.client)
	result, err := e.Replay(ctx, s.settings, s.announceCalls, func(t memory.Turn) {
		if slices.ContainsFunc(t.Calls(), memory.TurnCall.Spent) {
			fmt.Fprintf(env.Stderr, "Turn %d of %d: %s\n", t.Number(), s.scenario.Transcript.Turns(), cmp.Or(policy.Warning(t), t.Notice(), "done"))
		}
	})
	if err != nil {
		return err
	}
	// The replay is worth printing even if a model failed.
	var unanswered error
	if o.ask {
		unanswered = askProbes(ctx, env, e, result)
	}
	if o.json {
		report := result.JSON(s.prices, o.prompts)
		report.Format = s.scenario.Format
		err = printJSON(env.Stdout, report)
	} else {
		err = printReplay(env.Stdout, s.scenario.Title, result, o.prompts, s.prices)
	}
	s.warnAboutModels(s.settings, result.Result.PeakInput)
	return cmp.Or(err, result.Unfinished(), unanswered)
}

func askProbes(ctx context.Context, env Env, e *experiment.Experiment, result *lab.Replay) error {
	if s, questions := result.Memory.Settings, len(lab.AskedAtTheEnd(result.Facts)); s.Model != memory.Builtin {
		calls := prose.Count(questions*s.CallsPerReply(), "call")
		fmt.Fprintf(env.Stderr, "Asking %s %s, in up to %s.\n", s.Model, prose.Count(questions, "question"), calls)
	}
	answers, err := e.AskProbes(ctx, result.Memory, experiment.AnyNumber, func([]lab.Answer) {})
	for i, fact := range result.Facts {
		if fact.At == 0 && len(answers) > 0 {
			result.Probes[i].Answer, answers = answers[0].Text, answers[1:]
		}
	}
	return err
}
