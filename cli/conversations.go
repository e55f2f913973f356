package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/lab/collection"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// collectionOptions are the flags of a command that takes any number of conversations.
type collectionOptions struct {
	all, needs bool
	// ownFiles are the paths of reports, which may lie in one of the folders and are no conversations.
	ownFiles []string
	// defaultsToRecorded is true if conversations are taken as they were recorded unless a flag says otherwise, even if they have no usage.
	defaultsToRecorded bool
}

func (o *collectionOptions) defineAll(f *pflag.FlagSet) {
	f.BoolVar(&o.all, "all", false, "Take every conversation of a file that holds several")
}

func (o *collectionOptions) define(f *pflag.FlagSet) {
	o.defineAll(f)
	f.BoolVar(&o.needs, "needs", false, "Judge by the needs alone, without a file's own probes or suggested facts")
}

// namesOne reports whether the arguments name one conversation. A .zip of several files stands for them all, as a folder does.
func (o *collectionOptions) namesOne(command string, s *study) (bool, error) {
	if s.NArg() == 0 {
		return false, memory.Invalid("%s takes files or folders, or - for standard input; see memplay %[1]s --help", command)
	}
	info, statErr := os.Stat(s.Arg(0))
	isFolder := statErr == nil && info.IsDir() || s.conversation == 0 && !s.asPerson && isPackedFolder(s.Arg(0))
	isOne := s.NArg() == 1 && !o.all && !isFolder
	if s.asPerson && !isOne {
		return false, memory.InputError("--as-person takes one file or .zip, so it does not go with --all, a folder or other files")
	}
	if s.conversation > 0 && !isOne {
		return false, memory.InputError("--conversation takes one conversation of one file, so it does not go with --all or with other files")
	}
	return isOne, nil
}

func isPackedFolder(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false // reading it reports the cause
	}
	defer file.Close()
	return formats.IsPackedFolder(file)
}

// openCollection reads through the conversations that the arguments name. If that is one file and no more, the study has its scenario.
func (o *collectionOptions) openCollection(ctx context.Context, command string, s *study) (*collection.Collection, error) {
	isOne, err := o.namesOne(command, s)
	if err != nil {
		return nil, err
	}
	if !s.Changed("instructions") { // the application sent none of ours
		s.settings.Instructions = ""
	}
	read := o.readMany
	if isOne {
		read = readAlone
	}
	source, err := read(s)
	if err != nil {
		return nil, err
	}
	c := &collection.Collection{
		Client: s.client, NeedsOnly: o.needs,
		KeepsInstructions: s.Changed("instructions"), KeepsSchemas: s.Changed("tool-schemas"),
	}
	if c.Survey, c.Source, err = collection.SurveyOf(ctx, source); err != nil {
		return nil, err
	}
	printSkipped(s, c.Survey)
	if len(c.Survey.Listed) == 0 {
		return nil, memory.InputError("no conversation could be read")
	}
	if !isOne && s.shapingFlags() == nil && (c.Survey.Traffic().HasRecordings || o.defaultsToRecorded) {
		s.settings = policy.Recorded(s.settings)
	} else if !isOne && s.shapesOnlyResults() && c.Survey.Traffic().HasRecordings {
		s.settings.Strategy = policy.RecordedCutsName
	}
	if err := s.suitTo(c.Survey.Traffic()); err != nil {
		return nil, err
	}
	c.Prices = s.prices
	if passedOver := c.Survey.NeedsPassedOver; passedOver > 0 && !o.needs {
		const notice = "A conversation with probes is judged by those alone, which leaves out %s. Run again with --needs to judge by needs.\n"
		fmt.Fprintf(s.env.Stderr, notice, prose.Count(passedOver, "need"))
	}
	if !isOne {
		s.warnOfIgnoredSettings()
		printNotices(s, c.Survey)
	}
	return c, nil
}

func readAlone(s *study) (collection.Source, error) {
	err := s.readOne()
	if _, several := errors.AsType[*formats.Choice](err); several {
		return nil, fmt.Errorf("%w, or take them all with --all", err)
	}
	only := collection.Conversation{Name: collection.NameOf(s.Arg(0), s.conversation), Scenario: s.scenario}
	return func(visit func(collection.Conversation) error) error { return visit(only) }, err
}

func (o *collectionOptions) readMany(s *study) (collection.Source, error) {
	files, err := collection.FilesAt(s.Args(), s.env.Stdin)
	var reports []os.FileInfo
	for _, path := range o.ownFiles {
		if report, err := os.Stat(path); err == nil {
			reports = append(reports, report)
		}
	}
	if stdout, isFile := s.env.Stdout.(*os.File); isFile { // the shell may have made it in one of the folders
		if output, err := stdout.Stat(); err == nil {
			reports = append(reports, output)
		}
	}
	isReport := func(file formats.File) bool {
		info, err := os.Stat(file.Name)
		return err == nil && slices.ContainsFunc(reports, func(report os.FileInfo) bool { return os.SameFile(info, report) })
	}
	return collection.FromFiles(slices.DeleteFunc(files, isReport), o.all), err
}

func printSkipped(s *study, survey collection.Survey) {
	for _, skipped := range survey.Skipped {
		fmt.Fprintln(s.env.Stderr, strings.Map(printable, "Skipped "+skipped.Name+": "+skipped.Problem))
	}
}

func printNotices(s *study, survey collection.Survey) {
	fmt.Fprintln(s.env.Stderr, survey.Description())
	for _, notice := range survey.Notices {
		fmt.Fprintln(s.env.Stderr, strings.Map(printable, notice.String()))
	}
}

// prepare readies a collection for work with some settings, and shows progress from then on.
func (s *study) prepare(ctx context.Context, c *collection.Collection, all ...memory.Settings) error {
	if c.Suggests() && !c.Alone {
		fmt.Fprintln(s.env.Stderr, collection.SuggestedNotice)
	}
	err := s.openCacheFor(ctx, all...)
	c.Client, c.Report = s.client, s.progressEvery(progressInterval)
	return err
}

// progressInterval spares a quick run any lines of progress, and a log too many.
const progressInterval = 2 * time.Second

func (s *study) progressEvery(interval time.Duration) func(collection.Progress) {
	last := time.Now()
	return func(p collection.Progress) {
		if time.Since(last) < interval {
			return
		}
		last = time.Now()
		line := p.String()
		if p.Calls > 0 {
			line += ", with " + prose.Count(p.Calls, "call")
		}
		fmt.Fprintln(s.env.Stderr, line)
	}
}

// printCaveat says what the built-in model's summaries do not show, if any of the settings have them.
func (s *study) printCaveat(all ...memory.Settings) {
	if caveat := lab.Caveat(all...); caveat != "" {
		fmt.Fprintln(s.env.Stderr, caveat)
	}
}
