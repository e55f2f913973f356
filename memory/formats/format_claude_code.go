package formats

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
)

var claudeCode = Format{
	Name:   "Claude Code",
	Source: "A session's `.jsonl` in `~/.claude/projects`",
	Kept: "The last branch, with tool calls, results, usage and compactions. Of sub-agents and other branches only the usage is kept. " +
		"The program's own lines are left out, and its system prompt and tools are not in the file",
	logs: func(o object) bool { return o.has("type", "uuid", "parentUuid") }, readLog: logOfSessions(claudeCodeSessions, readClaudeCode),
}

type claudeCodeLine struct {
	Type, Summary, CustomTitle          looseText
	UUID, ParentUUID, LogicalParentUUID looseText
	Timestamp                           moment
	IsMeta, IsSidechain                 looseFlag
	IsCompactSummary, IsAPIErrorMessage looseFlag
	Message, Attachment, Data           json.RawMessage

	place     item
	isMessage bool
	// reply is the id of the API's message, of which an assistant's line is one part.
	reply looseText
	read  message
	// command is a slash command as it was typed, or is empty.
	command string
	// compaction is the summary that takes the place of all earlier messages, or is empty.
	compaction string
}

// claudeCodeSessions takes a session that repeats or follows on from a line of an earlier one for the same, which was resumed.
func claudeCodeSessions() sessionNamer {
	sessionOfLine, resumed := map[looseText]looseText{}, map[looseText]looseText{}
	return func(record object) string {
		var line struct{ SessionID, UUID, ParentUUID, LogicalParentUUID looseText }
		_ = json.Unmarshal(record.raw, &line) // reading the line reports any fault
		if line.UUID == "" {
			return string(resumed[line.SessionID])
		}
		earlier := cmp.Or(sessionOfLine[line.UUID], sessionOfLine[cmp.Or(line.ParentUUID, line.LogicalParentUUID)])
		session := cmp.Or(resumed[line.SessionID], earlier, line.SessionID)
		if line.SessionID != "" {
			resumed[line.SessionID] = session
		}
		sessionOfLine[line.UUID] = session
		return string(session)
	}
}

func readClaudeCode(records []object, b *turnBuilder) error {
	lines, err := claudeCodeLines(records, b)
	if err != nil {
		return err
	}
	var messages []*claudeCodeLine
	replies := map[looseText]*claudeCodeLine{}
	for _, line := range lastBranchOf(withoutSubAgents(lines, b), b) {
		// The lines of one reply may have results between them.
		if first := replies[line.reply]; first != nil && line.reply != "" {
			first.read.parts, first.read.call = append(first.read.parts, line.read.parts...), fuller(first.read.call, line.read.call)
		} else {
			replies[line.reply] = line
			messages = append(messages, line)
		}
	}
	restoreAnsweredCommands(messages)
	for _, line := range messages {
		if line.compaction != "" {
			b.compact(line.compaction)
		}
		if err := b.addAt(line.place.index, line.read.at(line.Timestamp)); err != nil {
			return line.place.fault(err)
		}
	}
	for _, call := range callsIn(lines) {
		if replies[looseText(call.ResponseID)] == nil {
			b.addOtherCall(call)
		}
	}
	return nil
}

// fuller picks one of two reports of a call. Each line of a reply has the usage as it stood then.
func fuller(earlier, later conversation.ReportedCall) conversation.ReportedCall {
	if later.Usage != (conversation.Usage{}) && later.Usage.OutputTokens >= earlier.Usage.OutputTokens {
		return later
	}
	return earlier
}

// callsIn lists each call that has an id once.
func callsIn(lines []*claudeCodeLine) (calls []conversation.ReportedCall) {
	position := map[string]int{}
	for _, line := range lines {
		call := line.read.call
		if i, seen := position[call.ResponseID]; seen {
			calls[i] = fuller(calls[i], call)
		} else if call.ResponseID != "" {
			position[call.ResponseID] = len(calls)
			calls = append(calls, call)
		}
	}
	return calls
}

// restoreAnsweredCommands makes an input of each slash command that the model answered. The program handles the others itself.
func restoreAnsweredCommands(messages []*claudeCodeLine) {
	var next conversation.Role
	for _, line := range slices.Backward(messages) {
		if line.command != "" && next == conversation.Assistant {
			line.read = said(conversation.User, line.command)
		}
		next = cmp.Or(line.read.role, next)
	}
}

var slashCommand = regexp.MustCompile(`(?s)<command-name>([^<]*)</command-name>(?:.*?<command-args>(.*?)</command-args>)?`)

// claudeCodeLines leaves out the copies of older lines that the program appends after a compaction or on resuming.
// A line that follows on from a copy really follows the last line before the copies.
func claudeCodeLines(records []object, b *turnBuilder) (lines []*claudeCodeLine, err error) {
	var last, lastCopy looseText
	seen := map[looseText]bool{}
	for _, record := range records {
		line := &claudeCodeLine{place: record.item}
		if err := decodeInto(record.item, line); err != nil {
			return nil, err
		}
		if line.UUID != "" && seen[line.UUID] {
			lastCopy = line.UUID
			continue
		}
		if line.UUID != "" {
			line.followInstead(lastCopy, last)
			seen[line.UUID], last, lastCopy = true, line.UUID, ""
		}
		if err := line.readMessage(); err != nil {
			return nil, record.fault(err)
		}
		b.title, b.started = cmp.Or(string(line.CustomTitle), b.title, string(line.Summary)), cmp.Or(b.started, line.Timestamp)
		lines = append(lines, line)
	}
	return lines, nil
}

func (l *claudeCodeLine) followInstead(parent, instead looseText) {
	if parent != "" && cmp.Or(l.ParentUUID, l.LogicalParentUUID) == parent {
		l.ParentUUID = instead
	}
}

// withoutSubAgents leaves out their lines, unless the file is one sub-agent's own.
func withoutSubAgents(lines []*claudeCodeLine, b *turnBuilder) (own []*claudeCodeLine) {
	if !slices.ContainsFunc(lines, func(l *claudeCodeLine) bool { return l.isMessage && !bool(l.IsSidechain) }) {
		return lines
	}
	for _, line := range lines {
		if !line.IsSidechain {
			own = append(own, line)
		} else if line.isMessage {
			b.omit(omission{noun: "message", rest: " of sub-agents"})
		}
	}
	return own
}

// programsText matches what the program writes in the user's name.
var programsText = regexp.MustCompile(
	`^\s*(?:<(?:command-|local-command-|system-reminder|bash-|ide_)|\[Request interrupted)`)

func (l *claudeCodeLine) readMessage() (err error) {
	l.isMessage = l.Type == "user" || l.Type == "assistant" || hasKey(l.Message, "role")
	var attachment struct {
		Type   looseText
		Prompt content
	}
	_ = json.Unmarshal(l.Attachment, &attachment) // few lines have one
	switch {
	case attachment.Type == "queued_command" && attachment.Prompt.parts != nil: // it was typed while the model worked
		l.isMessage, l.read = true, withoutInjected(message{role: conversation.User, parts: attachment.Prompt.parts}, programsText)
		return nil
	case !l.isMessage:
		l.read.call = subAgentsCallIn(l.Data)
		return nil
	case bool(l.IsMeta) && !bytes.Contains(l.Message, []byte("<task-notification>")), bool(l.IsAPIErrorMessage):
		l.read = skipped(injected)
		return nil
	case l.Message == nil:
		return memory.InputError(`"message" is missing`)
	}
	var inner struct{ ID looseText }
	_ = json.Unmarshal(l.Message, &inner) // reading the message reports any fault
	l.read, err = listedMessage(l.Message)
	switch {
	case bool(l.IsCompactSummary):
		l.compaction, l.read = textOf(l.read.parts), message{}
	case l.read.call.Model == programsModel:
		l.read = skipped(injected)
	case l.read.role == conversation.User:
		typed := slashCommand.FindStringSubmatch(textOf(l.read.parts))
		l.read = withoutInjected(l.read, programsText)
		if typed != nil && l.read.role == "" {
			l.command = joinNonBlank(" ", typed[1:]...)
		}
	default:
		l.reply, l.read.call.ResponseID = inner.ID, string(inner.ID)
	}
	return err
}

// programsModel marks a reply that the program wrote itself, with no request.
const programsModel = "<synthetic>"

// subAgentsCallIn reads a line that reports a sub-agent's progress. For any other it returns the zero value.
func subAgentsCallIn(data json.RawMessage) conversation.ReportedCall {
	var progress struct {
		Message struct {
			Message struct {
				ID, Model looseText
				Usage     recordedUsage
			}
		}
	}
	_ = json.Unmarshal(data, &progress) // other lines have other data, or none
	reply := progress.Message.Message
	return conversation.ReportedCall{ResponseID: string(reply.ID), Model: string(reply.Model), Usage: conversation.Usage(reply.Usage)}
}

// withoutInjected leaves out the parts that match, and the whole message if it has no others.
func withoutInjected(m message, pattern *regexp.Regexp) message {
	found := false
	for i, p := range m.parts {
		if p.kind == textPart && pattern.MatchString(p.text) {
			m.parts[i], found = part{omitted: injected}, true
		}
	}
	if found && !slices.ContainsFunc(m.parts, isUnderstood) {
		m.role = ""
	}
	return m
}

// lastBranchOf returns the messages that lead to the last. Calls that were made together branch too, so it adds the other lines
// of each reply on the way, and the results of their calls.
func lastBranchOf(lines []*claudeCodeLine, b *turnBuilder) (kept []*claudeCodeLine) {
	known, last := map[looseText]bool{}, ""
	for _, line := range lines {
		known[line.UUID] = line.UUID != ""
		if line.isMessage {
			last = string(line.UUID)
		}
	}
	nodes := make([]links, len(lines))
	for i, line := range lines {
		nodes[i] = links{id: string(line.UUID), empty: !line.isMessage}
		// A line whose parent was never written follows the one before it.
		if parent := cmp.Or(line.ParentUUID, line.LogicalParentUUID); line.UUID != "" && (known[parent] || parent == "" && line.isMessage) {
			nodes[i].parent = new(string(parent))
		}
	}
	isKept, replies, calls := make([]bool, len(lines)), map[looseText]bool{}, map[string]bool{}
	for _, i := range branchTo(last, nodes) {
		isKept[i], replies[lines[i].reply] = true, lines[i].reply != ""
	}
	answersKeptCall := func(p part) bool { return isResult(p) && calls[p.call.ID] }
	for i, line := range lines {
		switch {
		case !line.isMessage:
		case isKept[i] || replies[line.reply] || slices.ContainsFunc(line.read.parts, answersKeptCall):
			kept = append(kept, line)
			for _, p := range line.read.parts {
				calls[p.call.ID] = isCall(p)
			}
		default:
			b.omit(otherBranch)
		}
	}
	return kept
}
