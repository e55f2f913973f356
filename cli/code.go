package cli

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/chat/prices"
	"memplay/memory/codegen"
	"memplay/memory/policy"
)

var codeHelp = help{
	usage: `Usage: memplay code [flags]

Prints settings as code for your application. It refuses a setting that the code would have to leave out.
`,
	examples: [2]string{
		`memplay code --strategy buffer --results table --style typescript-openai`,
		`memplay code --strategy buffer --clear-when cold --cache-life 5m --style python-anthropic`,
	},
	groups: []flagGroup{{title: "Output", flags: "style"}},
}

func code(args []string, env Env) error {
	var styleName string
	f := newFlags(env, codeHelp, func(f *pflag.FlagSet) {
		f.StringVar(&styleName, "style", "", "The `NAME` of one of "+codegen.StyleNames()+" (default: a library's code if that can express the settings, else Python)")
	})
	if err := f.parse(args); err != nil {
		return err
	}
	if f.NArg() > 0 {
		return memory.Invalid("code takes only flags, not %q", f.Arg(0))
	}
	settings := policy.WithoutRecording(f.settings)
	if settings.Clears() && settings.ClearWhen == memory.ClearCold && settings.CacheLife == "" && f.priceAs == "" && len(f.models) == 0 {
		return memory.InputError("--clear-when cold must know how long the cache lasts; add --cache-life for Claude, or name your model with --price-as")
	}
	// No model is called, so none needs a key.
	if len(f.models) > 0 {
		settings.Model = f.models[0]
	}
	settings.Summarizer, settings.Embedder = f.summarizer, f.embedder
	var err error
	if settings.PriceAs, err = prices.ParseListed(f.priceAs); err != nil {
		return err
	}
	style, err := codegen.Choose(strings.ToLower(styleName), settings, nil)
	if err != nil {
		return err
	}
	program, err := style.Write(settings, nil)
	if err == nil {
		_, err = io.WriteString(env.Stdout, program.Code)
	}
	return err
}
