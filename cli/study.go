package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/lab/experiment"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/storage"
)

const fileUsage = `FILE is a conversation as a chat app, a tracing tool, a library or a spreadsheet saves it, or text with User: and
Assistant: labels. docs/import.md lists the formats. - is standard input.
`

// study holds the flags, the models and any one conversation of a command that takes files.
type study struct {
	*flags
	// conversation is the number that --conversation gives, or 0.
	conversation int
	// asPerson is true if a file's conversations are one person's chats.
	asPerson bool
	// scenario is nil until readOne has been called.
	scenario *formats.Scenario
	client   model.Client
	store    storage.Store // nil unless it is needed
}

// parseStudy parses the flags and sets up the models.
func parseStudy(h help, own func(*pflag.FlagSet), args []string, env Env) (s *study, err error) {
	s = &study{}
	h.usage += fileUsage
	s.flags = newFlags(env, h, func(f *pflag.FlagSet) {
		own(f)
		f.IntVar(&s.conversation, "conversation", 0, "Take conversation `N`, counted from 1, of a file that holds several")
		f.BoolVar(&s.asPerson, "as-person", false, "Take a file's conversations, or LoCoMo's sessions, as the chats of one person")
	})
	if err := s.parse(args); err != nil {
		return nil, err
	}
	if s.Changed("conversation") && s.conversation < 1 {
		return nil, memory.InputError("--conversation counts from 1")
	}
	if s.Changed("memory-command") && !s.isSweep() && !s.Changed("strategy") && !s.Changed("preset") {
		_ = s.Set("strategy", memory.AsCommand) // that is one of its values
		s.typed.Strategy = memory.AsCommand
		s.settings = policy.WithChoice(policy.FullHistory(s.settings), memory.AsCommand)
	}
	if s.Changed("memory-command") && !s.isSweep() && !s.settings.IsCommand() {
		fmt.Fprintln(env.Stderr, "--memory-command is NOT run, because --strategy or --preset names other memory. Remove that flag to use your command.")
	}
	s.client, err = s.flags.client(runtime.GOMAXPROCS(0))
	return s, err
}

// newStudy is for a command that takes one conversation.
func newStudy(command string, h help, own func(*pflag.FlagSet), args []string, env Env) (*study, error) {
	s, err := parseStudy(h, own, args, env)
	if err != nil {
		return nil, err
	}
	if s.NArg() != 1 {
		return nil, memory.Invalid("%s takes one FILE, or - for standard input; see memplay %[1]s --help", command)
	}
	return s, s.suitToOne()
}

// suitToOne reads the conversation that the arguments name.
func (s *study) suitToOne() error {
	if err := s.readOne(); err != nil {
		return err
	}
	var traffic cost.Traffic
	traffic.Add(s.scenario.Recorded(s.settings))
	return s.suitTo(&traffic)
}

// suitTo takes in what the conversations are known to be, once they have been read.
func (s *study) suitTo(traffic *cost.Traffic) error {
	if others := slices.DeleteFunc(s.shapingFlags(), func(flag string) bool { return flag == "--strategy" }); s.settings.IsVerbatim() && len(others) > 0 {
		return memory.Invalid("%s cannot change %s; name another strategy, such as --strategy recorded-cuts or buffer", others[0], lab.NameOf(s.settings))
	}
	if s.settings.IsRecorded() && !traffic.HasRecordings {
		fmt.Fprintln(s.env.Stderr, "Nothing here shows what was sent, so what was recorded is taken to be full history.")
	}
	for _, tool := range s.settings.SparedTools() {
		if !traffic.Tools[tool] {
			fmt.Fprintf(s.env.Stderr, "--clear-spare names %q, and no conversation calls such a tool.\n", tool)
		}
	}
	if s.settings.Clears() && s.settings.ClearWhen == memory.ClearCold && !traffic.HasTimes {
		fmt.Fprintln(s.env.Stderr, "No message has a time, so no request is cold. These figures do not show what --clear-when cold would do in real use.")
	}
	return s.priceRecordedModels(traffic.Models)
}

// readOne reads the conversation that the arguments name. A setting comes from its flag, or else from the file;
// models come from flags alone.
func (s *study) readOne() (err error) {
	read := formats.Read
	if s.asPerson {
		read = formats.ReadPerson
	}
	if s.scenario, err = readScenario(read, s.Arg(0), s.conversation, s.env); err != nil {
		return err
	}
	if s.Changed("past-chats") && policy.PastChatsLimit.Number(&s.typed) > 0 && !s.scenario.Transcript.HasChats() {
		fmt.Fprintln(s.env.Stderr, "The file is one chat. For --past-chats to have something to search, its questions are asked in a new one.")
		s.scenario = s.scenario.WithLastChatEnded()
	}
	s.client.Name = collection.NameOf(s.Arg(0), s.conversation)
	fromFile := s.scenario.OpeningSettings(s.settings)
	if fromFile.IsRecorded() && s.shapesOnlyResults() {
		fromFile.Strategy = policy.RecordedCutsName
	} else if s.shapingFlags() != nil {
		fromFile = s.scenario.Settings(s.settings)
	}
	fromFile.Model, fromFile.Summarizer, fromFile.Embedder = s.settings.Model, s.settings.Summarizer, s.settings.Embedder
	if _, pricedByFlag := s.prices.Given(memory.Builtin); pricedByFlag || s.settings.PriceAs != "" {
		fromFile.PriceAs = s.settings.PriceAs
	}
	s.settings = fromFile
	if err := s.applyTyped(&s.settings); err != nil {
		return err
	}
	s.warnOfIgnoredSettings()
	return nil
}

func readScenario(read func(io.Reader, int, formats.Limits) (*formats.Scenario, error), path string, conversation int, env Env) (*formats.Scenario, error) {
	name, source := "standard input", env.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, memory.InputError(err.Error())
		}
		defer file.Close()
		name, source = path, file
	}
	scenario, err := read(source, conversation, formats.UsualLimits)
	if choice, ok := errors.AsType[*formats.Choice](err); ok {
		printChoice(env.Stderr, choice)
		return nil, fmt.Errorf("%s: %w, with --conversation N", name, err)
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, memory.InputError(err.Error())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if path != "-" && conversation == 0 {
		scenario.NameAfter(path)
	}
	if len(scenario.Notices) > 0 {
		fmt.Fprintln(env.Stderr, scenario.Description())
	}
	for _, notice := range scenario.Notices {
		fmt.Fprintln(env.Stderr, strings.Map(printable, notice))
	}
	return scenario, nil
}

func printChoice(w io.Writer, choice *formats.Choice) {
	for _, l := range choice.Listed {
		detail := strings.TrimSuffix(prose.Count(l.Turns, "turn")+", "+l.Date, ", ")
		if l.Problem != "" {
			detail = "cannot be read: " + l.Problem
		}
		fmt.Fprintln(w, strings.Map(printable, fmt.Sprintf("%5d  %s (%s)", l.Number, l.Title, detail)))
	}
}

// openCacheFor opens the database only if some of the settings need its cached answers.
func (s *study) openCacheFor(ctx context.Context, all ...memory.Settings) error {
	if !lab.CallsRealModels(all...) {
		return nil
	}
	return s.openCache(ctx)
}

// openCache gives the client the database, if it does not have it yet.
func (s *study) openCache(ctx context.Context) error {
	if s.store != nil {
		return nil
	}
	store, _, err := s.openStore(ctx, 0)
	if err == nil {
		s.store, s.client.Cache = store, store
	}
	return err
}

// announceCalls prints how many calls to real models the work may make. It does so only for the first report of progress.
func (s *study) announceCalls(p experiment.Progress) {
	if p.Calls == 0 && p.Done == 0 && p.MostCalls > 0 {
		s.announce(p.MostCalls)
	}
}

func (s *study) announce(mostCalls int) {
	fmt.Fprintf(s.env.Stderr, "Making up to %s to real models. Ctrl+C stops; finished calls stay cached.\n", prose.Count(mostCalls, "call"))
}

// warnAboutModels prints what is about to go wrong with the models that the settings call or are priced as.
func (s *study) warnAboutModels(settings memory.Settings, peakPrompt int) {
	for _, warning := range s.client.Catalog.Warnings(settings, peakPrompt, time.Now()) {
		fmt.Fprintln(s.env.Stderr, warning)
	}
}

func (s *study) close(ctx context.Context, err *error) {
	s.closeCommand(ctx, err)
	if s.store != nil {
		_ = s.store.Close() // the results have been printed, and only cached answers could be lost
	}
}

func printJSON[T any](w io.Writer, report T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(report)
}
