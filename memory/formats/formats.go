package formats

import (
	"slices"
	"strings"
)

// Format is a kind of file that can be imported.
type Format struct {
	Name string
	// Source says where a user gets such a file, and Kept what is read of it. They are the manual's words.
	Source, Kept string

	// A JSON format has one of these pairs, or a message format of its name. Text and CSV have none.

	// holds recognises an object that is a conversation or more, and read emits those.
	holds func(object) bool
	read  func(object, readings) error
	// logs recognises, by its keys alone, one of the records that only together make conversations.
	// readLog emits those of them all. If the records are of calls to a model, readCalls takes its place.
	logs      func(object) bool
	readLog   func([]storedObject, readings) error
	readCalls func([]storedObject, *scratch) ([]*storedCall, error)
}

// Formats is the table that the reader, its errors, the page and the manual go by. The first that recognises a file reads it.
var Formats = []Format{
	person, deepSeek, chatGPT, claude, claudeManifest, geminiTakeout, grok, openWebUI, libreChat, lmStudio, sillyTavern,
	claudeCode, codex, geminiCLI, miniSWEAgent, langfuse, openTelemetry, tauBench, loCoMo, gemini, llamaIndex, aiSDK, langChain, shareGPT,
	openAI, spreadsheet, labelledText,
}

// readings takes the way to read each conversation of a file in turn. Its error ends the file's reading.
type readings func(reading) error

func (emit readings) withNotice(notice string) readings {
	return func(read reading) error {
		return emit(func(b *turnBuilder) error {
			b.notices = append(b.notices, notice)
			return read(b)
		})
	}
}

// reading puts one conversation into a builder. It is run only if that conversation is asked for.
type reading func(*turnBuilder) error

// single is the read of a format whose object is one conversation.
func single(read func(object, *turnBuilder) error) func(object, readings) error {
	return func(o object, emit readings) error { return emit(func(b *turnBuilder) error { return read(o, b) }) }
}

// singleLog is the readLog of a format whose records are one conversation.
func singleLog(read func([]object, *turnBuilder) error) func([]storedObject, readings) error {
	return func(stored []storedObject, emit readings) error {
		return emit(func(b *turnBuilder) error {
			records, err := loadAll(stored)
			if err != nil {
				return err
			}
			return read(records, b)
		})
	}
}

// sessionNamer is given each record of a log in turn. It names the record's session, or returns "" if the record does not show that.
type sessionNamer func(object) string

// logOfSessions is singleLog for a file that may be several logs put together. A record with no session goes with the next that has one.
func logOfSessions(newNamer func() sessionNamer, read func([]object, *turnBuilder) error) func([]storedObject, readings) error {
	return func(stored []storedObject, emit readings) error {
		var names []string
		sessionOf, bySession, unnamed := newNamer(), map[string][]storedObject{}, 0
		for i, each := range stored {
			record, err := each.load()
			if err != nil {
				return err
			}
			name := sessionOf(record)
			if name == "" && i < len(stored)-1 {
				continue
			}
			if name == "" && names != nil {
				name = names[len(names)-1]
			}
			if bySession[name] == nil {
				names = append(names, name)
			}
			bySession[name], unnamed = append(bySession[name], stored[unnamed:i+1]...), i+1
		}
		for _, name := range names {
			for i := range bySession[name] {
				bySession[name][i].outline.index = i
			}
			if err := singleLog(read)(bySession[name], emit); err != nil {
				return err
			}
		}
		return nil
	}
}

// emitLog takes records that the format logs.
func (f Format) emitLog(records []storedObject, out sink) error {
	if f.readCalls == nil {
		return f.readLog(records, f.into(out))
	}
	calls, err := f.readCalls(records, &out.traces.scratch)
	out.traces.add(calls, &f, out.file)
	return err
}

// into returns readings that emit conversations of the format.
func (f Format) into(out sink) readings {
	return func(read reading) error {
		return out.emit(func() (*Scenario, error) {
			b := turnBuilder{format: f.Name, isOfPerson: out.isOfPerson}
			return b.finish(read(&b))
		})
	}
}

// Documented returns the formats that hold conversations, in the order of their names.
func Documented() []Format {
	formats := slices.DeleteFunc(slices.Clone(Formats), func(f Format) bool { return f.Source == "" })
	slices.SortFunc(formats, func(a, b Format) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return formats
}

func formatNames() string {
	var names []string
	for _, f := range Documented() {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}
