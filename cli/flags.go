package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/model"
)

// flags holds what every command takes: the database, the models and the settings.
type flags struct {
	*pflag.FlagSet
	env   Env
	usage string

	db         string
	models     []string
	summarizer string
	timeout    time.Duration
	settings   memory.Settings

	variables []string // the flags that MEMPLAY_* can set
}

// newFlags lets own define the command's flags, which come first in its help.
func newFlags(env Env, usage string, own func(*pflag.FlagSet), ownVariables ...string) *flags {
	f := &flags{FlagSet: pflag.NewFlagSet("memplay", pflag.ContinueOnError), env: env, usage: usage, settings: memory.DefaultSettings()}
	f.SortFlags, f.Usage = false, func() {}
	own(f.FlagSet)
	f.StringVar(&f.db, "db", "", "The SQLite database at `PATH` (default: in your config directory)")
	f.StringArrayVar(&f.models, "model", nil, "Offer a model: `SPEC` is builtin or PROVIDER:NAME, where PROVIDER is one of "+model.ProviderNames()+". Repeatable; the first is the default")
	f.StringVar(&f.summarizer, "summarizer", "", "The `SPEC` of the model that writes summaries (default: the model that replies)")
	f.DurationVar(&f.timeout, "timeout", 2*time.Minute, "How long a model may stay silent")
	f.variables = slices.Concat(ownVariables, []string{"db", "model", "summarizer", "timeout"})

	for _, field := range memory.Fields {
		if field.Control != memory.ModelSpec {
			f.Var(settingFlag{field, &f.settings}, strings.ReplaceAll(field.Name, "_", "-"), settingHelp(field))
		}
	}
	return f
}

func (f *flags) parse(args []string) error {
	err := f.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(f.env.Stdout, "%s\nFlags:\n%s\nThese flags can also come from MEMPLAY_* variables, such as MEMPLAY_MODEL: %s.\n",
			f.usage, f.FlagUsagesWrapped(110), strings.Join(f.variables, ", "))
		return err
	}
	if refusal, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if setting, ok := refusal.GetFlag().Value.(settingFlag); ok {
			return memory.Invalid("--%s%s", refusal.GetFlag().Name, strings.TrimPrefix(refusal.Unwrap().Error(), setting.field.Name))
		}
		if refusal.GetFlag().Value.Type() == "duration" {
			return memory.Invalid("--%s must be a time such as 90s, 30m or 24h, not %q", refusal.GetFlag().Name, refusal.GetValue())
		}
	}
	if err != nil {
		return memory.Invalid("%v; see --help", err)
	}
	return f.readVariables()
}

// readVariables fills in the flags that were not given. MEMPLAY_MODEL may list several, with commas.
func (f *flags) readVariables() error {
	for _, name := range f.variables {
		variable := "MEMPLAY_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		value := f.env.Getenv(variable)
		if value == "" || f.Changed(name) {
			continue
		}
		if name == "model" {
			f.models = strings.Fields(strings.ReplaceAll(value, ",", " "))
		} else if err := f.Set(name, value); err != nil {
			return memory.Invalid("%s: %v", variable, err)
		}
	}
	return nil
}

// catalog sets up the named models, and makes the first the default.
func (f *flags) catalog() (*model.Catalog, error) {
	if f.timeout <= 0 {
		return nil, memory.InputError("--timeout must be above zero")
	}
	specs := f.models
	if len(specs) > 0 {
		f.settings.Model = specs[0]
	}
	if f.settings.Summarizer = f.summarizer; f.summarizer != "" {
		specs = append(specs, f.summarizer)
	}
	return model.NewCatalog(specs, model.Config{Getenv: f.env.Getenv, Timeout: f.timeout})
}

func (f *flags) databasePath() (string, error) {
	if strings.Contains(f.db, "://") {
		return "", memory.InputError("--db must be the path of a SQLite file")
	}
	if f.db != "" {
		return f.db, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a database with --db", err)
	}
	return filepath.Join(dir, "memplay", "memplay.db"), nil
}

// settingFlag lets a setting be a flag.
type settingFlag struct {
	field    memory.Field
	settings *memory.Settings
}

func (s settingFlag) Set(text string) error { return s.field.Set(s.settings, text) }

// String is the default that help shows, which would be too long for a text.
func (s settingFlag) String() string {
	if s.field.Control == memory.Text {
		return ""
	}
	return s.field.Get(*s.settings)
}

func (s settingFlag) Type() string {
	switch s.field.Control {
	case memory.Whole, memory.Decimal:
		return "N"
	case memory.OneOf:
		return "NAME"
	}
	return "TEXT"
}

func settingHelp(f memory.Field) string {
	switch {
	case f.Control == memory.OneOf:
		return f.Help + ". One of " + f.ChoiceList()
	case f.Optional:
		return f.Help + " (default: the provider's)"
	}
	return f.Help
}
