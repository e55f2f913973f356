package formats

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"memplay/memory"
)

var spreadsheet = Format{
	Name:   "CSV",
	Source: "A spreadsheet with a row for each message, and columns named `role` and `content`. Commas, semicolons and tabs all work",
	Kept:   "Those two columns. A column such as `conversation_id` or `session_id` parts the rows into conversations",
}

// The names that each column may have, the best first.
var (
	roleColumns         = []string{"role", "speaker", "sender", "author", "from"}
	contentColumns      = []string{"content", "message", "text", "value", "body"}
	conversationColumns = []string{"conversationid", "conversation", "sessionid", "session", "threadid", "thread", "chatid", "dialogueid"}
	timeColumns         = []string{"timestamp", "createdat", "created", "time", "datetime", "date"}
)

// csvHeader says where the columns are. conversation and time are -1 if there is no such column.
type csvHeader struct {
	separator                                rune
	role, content, conversation, time, width int
	// line is its number in the file, and offset the number of bytes before it.
	line, offset int
}

// findHeader looks through the start of a file, where a title and empty rows may stand above the header. It returns nil if there is none.
func findHeader(start []byte) *csvHeader {
	offset, number := 0, 1
	for line := range bytes.Lines(start) {
		if labelIn(string(line)) != nil {
			return nil
		}
		for _, separator := range ",;\t|" {
			names, _ := newCSVReader(bytes.NewReader(line), separator).Read() // a line that is no CSV has no names
			h := csvHeader{separator: separator, line: number, offset: offset, width: len(names)}
			h.role, h.content = columnOf(names, roleColumns), columnOf(names, contentColumns)
			h.conversation, h.time = columnOf(names, conversationColumns), columnOf(names, timeColumns)
			if h.role >= 0 && h.content >= 0 {
				return &h
			}
		}
		offset, number = offset+len(line), number+1
	}
	return nil
}

var notInName = strings.NewReplacer(" ", "", "_", "", "-", "", "\u00a0", "", `"`, "")

func columnOf(names, wanted []string) int {
	for _, want := range wanted {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(notInName.Replace(name), want) }); i >= 0 {
			return i
		}
	}
	return -1
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	return rows
}

type csvRow struct {
	line    int
	role    string
	time    moment
	content storedBytes
}

// readCSV takes a reader that is at the header.
func readCSV(r io.Reader, lines *lineCounter, h *csvHeader, emit readings) error {
	var (
		names    []string
		contents scratch
	)
	defer contents.close()
	byName, rows := map[string][]csvRow{}, newCSVReader(r, h.separator)
	header, err := rows.Read()
	for name := ""; err == nil; {
		var cells []string
		cells, err = rows.Read()
		lines.last() // lets go of what has been read
		if err != nil || blank(strings.Join(cells, "")) || slices.Equal(cells, header) {
			continue
		}
		line, _ := rows.FieldPos(0)
		line += h.line - 1
		if len(cells) > h.width && !blank(strings.Join(cells[h.width:], "")) {
			const complaint = "the row has more cells than the header; put quotes around a message that holds %q"
			return atLine(line, memory.Invalid(complaint, h.separator))
		}
		name = cmp.Or(cellAt(cells, h.conversation), name) // a spreadsheet may name it only in its first row
		if byName[name] == nil {
			names = append(names, name)
		}
		if len(byName[name]) == maxMessages {
			return atLine(line, errTooLong)
		}
		row := csvRow{line: line, role: cellAt(cells, h.role), time: momentOf(cellAt(cells, h.time))}
		row.content, err = contents.store([]byte(cellAt(cells, h.content)))
		byName[name] = append(byName[name], row)
	}
	if !errors.Is(err, io.EOF) {
		return explainCSV(err, h.line)
	}
	for _, name := range names {
		if err := emit(func(b *turnBuilder) error { return b.addRows(name, byName[name]) }); err != nil {
			return err
		}
	}
	return nil
}

// explainCSV takes the line of the header in the file.
func explainCSV(err error, headerLine int) error {
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		const complaint = "the CSV cannot be read: %v; put quotes around the cell, and double any inside it"
		return atLine(fault.StartLine+headerLine-1, memory.Invalid(complaint, fault.Err))
	}
	return err
}

// cellAt is empty if the row has no such cell. It returns a copy, because a cell shares the memory of its whole row.
func cellAt(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return strings.Clone(strings.TrimSpace(cells[column]))
}

func (b *turnBuilder) addRows(title string, rows []csvRow) error {
	if last := rows[len(rows)-1].time; 0 < last && last < rows[0].time {
		slices.Reverse(rows)
		b.notices = append(b.notices, "The rows are newest first, so they are read from the bottom.")
	}
	b.title, b.started = title, rows[0].time
	for _, row := range rows {
		if blank(row.role) {
			return atLine(row.line, memory.InputError("the row has no role; write user, assistant, system or tool there"))
		}
		text, err := row.content.load()
		if err != nil {
			return err
		}
		m, err := spoken("role", row.role, []part{{text: string(text)}})
		if err == nil {
			err = b.add(m.at(row.time))
		}
		if err != nil {
			return atLine(row.line, err)
		}
	}
	return nil
}
