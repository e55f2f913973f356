package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/command"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/model/search"
	"memplay/memory/policy"
	"memplay/storage"
)

// flags holds what every command takes: the database, the models and the settings.
type flags struct {
	*pflag.FlagSet
	env  Env
	help help

	db           string
	models       []string
	summarizer   string
	embedder     string
	search       string
	timeout      time.Duration
	settings     memory.Settings
	typed        memory.Settings // the values of the flags, before what they imply
	priceList    []string
	priceAs      string
	providerURLs []string
	commandLine  string
	// command is nil unless client has found a --memory-command. closeCommand ends it.
	command *command.Runner
	// These are set by client. offered has the specs of its models, and pricedByName those that --price names.
	prices                cost.Prices
	offered, pricedByName []string

	variables []string // the flags that MEMPLAY_* can set
}

// newFlags defines the flags that all commands share, and those that own defines.
// ownVariables names those of the command's flags that MEMPLAY_* variables can set.
func newFlags(env Env, h help, own func(*pflag.FlagSet), ownVariables ...string) *flags {
	f := &flags{FlagSet: pflag.NewFlagSet("memplay", pflag.ContinueOnError), env: env, help: h, settings: policy.Defaults()}
	f.Usage = func() {}
	own(f.FlagSet)
	f.StringVar(&f.db, "db", "", "The SQLite database at `PATH`, or cassandra://HOSTS/KEYSPACE (default: a file in your config directory)")
	modelHelp := "Offer a model: `SPEC` is builtin or PROVIDER:NAME, where PROVIDER is one of " + model.ProviderNames() +
		". Repeatable; the first is the default"
	f.StringArrayVar(&f.models, "model", nil, modelHelp)
	f.StringVar(&f.summarizer, "summarizer", "", "The `SPEC` of the model that writes summaries and notes (default: the model that replies)")
	const embedderHelp = "The `SPEC` of the model that embeds exchanges for recall (default: none, so recall matches keywords)"
	f.StringVar(&f.embedder, "embedder", "", embedderHelp)
	f.StringVar(&f.search, "search", "corpus", "Where the agent searches: `NAME` is one of "+search.Names)
	const providerURLHelp = "Reach a provider at another address, as `PROVIDER=URL`. Repeatable; it wins over the provider's variable"
	f.StringArrayVar(&f.providerURLs, "provider-url", nil, providerURLHelp)
	const commandHelp = "Offer your own program as the strategy command. `COMMAND` reads and writes a line of JSON for each request"
	f.StringVar(&f.commandLine, "memory-command", "", commandHelp)
	f.DurationVar(&f.timeout, "timeout", 2*time.Minute, "How long a model or the memory command may stay silent")
	const priceHelp = "What a million tokens cost, as `[SPEC=]INPUT,CACHED,OUTPUT[,WRITE]`; without SPEC, on the model that replies. " +
		"Repeatable (default: the listed price)"
	f.StringArrayVar(&f.priceList, "price", nil, priceHelp)
	const priceAsHelp = "Price recorded replies and the built-in model as this listed `MODEL`, without calling it " +
		"(default: the recorded model, else " + cost.StandIn + ")"
	f.StringVar(&f.priceAs, "price-as", "", priceAsHelp)
	f.variables = slices.Concat(ownVariables, []string{"db", "model", "summarizer", "embedder", "search", "timeout", "price", "price-as"})

	for _, field := range policy.Fields {
		if field.Control != policy.ModelSpec {
			flag := f.VarPF(settingFlag{field: field, settings: &f.settings}, field.Flag(), "", settingHelp(field))
			if field.Control == policy.Switch {
				flag.NoOptDefVal = "true"
			}
		}
	}
	return f
}

func (f *flags) parse(args []string) error {
	err := f.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		f.help.print(f.env.Stdout, f.FlagSet)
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
	f.typed = f.settings
	f.settings.Strategy = policy.Defaults().Strategy // so that choosing another sets what it starts from
	if f.shapesOnlyResults() && slices.ContainsFunc(policy.ForAgents, func(field *policy.Field) bool { return f.Changed(field.Flag()) }) {
		f.settings.Strategy = policy.FullHistoryName
	}
	return cmp.Or(f.applyTyped(&f.settings), f.readVariables())
}

// applyTyped sets the settings whose flags were given, in such a way that their order does not matter and a flag wins over a preset.
func (f *flags) applyTyped(s *memory.Settings) error {
	return policy.Change(s, func(name string) (text string, named bool) {
		field := policy.FieldNamed(name)
		return field.Get(f.typed), field.Control != policy.ModelSpec && f.Changed(field.Flag())
	})
}

// shapingFlags names the flags that were given and that shape memory.
func (f *flags) shapingFlags() (names []string) {
	for _, field := range policy.Fields {
		if field.ShapesPolicy() && f.Changed(field.Flag()) {
			names = append(names, "--"+field.Flag())
		}
	}
	return names
}

// warnOfIgnoredSettings names the flags that do nothing under the preset, since its library may use their names for other things.
// If the flags are not lists for a sweep, it does so under a strategy too.
func (f *flags) warnOfIgnoredSettings() {
	preset, isSweep := policy.PresetNamed(f.settings.Preset), f.isSweep()
	for _, field := range policy.Fields {
		switch {
		case !f.Changed(field.Flag()):
		case preset != nil && field.IsIgnored(f.settings):
			fmt.Fprintf(f.env.Stderr, "--%s has no effect with %s, whose main setting is --%s.\n", field.Flag(), preset.Name, preset.Knob.Flag())
		case preset == nil && !isSweep && field.ShapesPolicy() && field != policy.PresetField && !field.InUse(f.settings):
			fmt.Fprintf(f.env.Stderr, "--%s has no effect with %s.\n", field.Flag(), policy.Label(f.settings))
		}
	}
}

// readVariables fills in the flags that were not given. MEMPLAY_MODEL may list several with commas, and MEMPLAY_PRICE with spaces.
func (f *flags) readVariables() error {
	for _, name := range f.variables {
		variable := "MEMPLAY_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		value := f.env.Getenv(variable)
		if value == "" || f.Changed(name) {
			continue
		}
		switch name {
		case "model":
			f.models = strings.Fields(strings.ReplaceAll(value, ",", " "))
		case "price":
			f.priceList = strings.Fields(value)
		default:
			if err := f.Set(name, value); err != nil {
				return memory.Invalid("%s: %v", variable, err)
			}
		}
	}
	return nil
}

// client sets up the named models and the search, and makes the first model the default.
// workers is the most processes of a memory command.
func (f *flags) client(workers int) (client model.Client, err error) {
	if f.timeout <= 0 {
		return client, memory.InputError("--timeout must be above zero")
	}
	specs := f.models
	if len(specs) > 0 {
		f.settings.Model = specs[0]
	}
	f.settings.Summarizer = f.summarizer
	if f.summarizer != "" {
		specs = append(specs, f.summarizer)
	}
	if !f.Changed("summary-prompt") {
		f.settings = policy.SuitedToSummarizer(f.settings)
	}
	getenv, err := f.getenvWithProviderURLs()
	if err != nil {
		return client, err
	}
	config := model.Config{Getenv: getenv, Timeout: f.timeout, Embedder: f.embedder}
	if f.Changed("memory-command") {
		f.command, err = command.New(command.Config{Line: f.commandLine, Workers: workers, Timeout: f.timeout, Stderr: f.env.Stderr})
		if err != nil {
			return client, err
		}
		config.Command = f.command
	} else if f.settings.IsCommand() {
		return client, model.ErrNoCommand
	}
	client.Catalog, err = model.NewCatalog(specs, config)
	if err != nil {
		return client, err
	}
	f.settings.Embedder = client.Catalog.EmbedderSpec()
	f.offered = client.Catalog.Priceable()
	if err := f.readPrices(); err != nil {
		return client, err
	}
	client.Searcher, err = search.New(f.search, f.env.Getenv)
	return client, err
}

// getenvWithProviderURLs is the environment with each --provider-url in place of its provider's variable.
func (f *flags) getenvWithProviderURLs() (func(string) string, error) {
	addresses := map[string]string{}
	for _, text := range f.providerURLs {
		provider, address, _ := strings.Cut(text, "=")
		variable, known := model.AddressVariable(provider)
		if !known || address == "" {
			return nil, memory.InputError("--provider-url takes a provider and its address, such as llamacpp=http://127.0.0.1:8081")
		}
		addresses[variable] = address
	}
	return func(name string) string { return cmp.Or(addresses[name], f.env.Getenv(name)) }, nil
}

func (f *flags) openStore(ctx context.Context, ttl time.Duration) (store storage.Store, name string, err error) {
	return storage.Open(ctx, f.db, ttl, f.env.Getenv)
}

func (f *flags) service(store chat.Store, client model.Client, ttl time.Duration) *chat.Service {
	return chat.NewService(chat.Config{Store: store, Models: client.Catalog, Searcher: client.Searcher, Defaults: f.settings, TTL: ttl})
}

// shapesOnlyResults reports whether some flags shape memory, and all of those are about tools' results. They can then go with a log's own compaction.
func (f *flags) shapesOnlyResults() bool {
	isOther := func(flag string) bool {
		return !slices.ContainsFunc(policy.ToolsGroup.Fields(), func(field *policy.Field) bool { return flag == "--"+field.Flag() })
	}
	return f.shapingFlags() != nil && !slices.ContainsFunc(f.shapingFlags(), isOther)
}

// closeCommand adds any fault that only then comes to light to err.
func (f *flags) closeCommand(ctx context.Context, err *error) {
	if f.command != nil {
		*err = errors.Join(*err, f.command.Close(ctx))
	}
}

// isSweep reports whether the flags of settings are lists to try.
func (f *flags) isSweep() bool { return f.Lookup("vary") != nil }
