package lab

import (
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/text/prose"
)

// Needs derives probes from a recording. A need is something that a request relied on, and that only an earlier message could have
// supplied: a value that the assistant used, the lines that an edit quotes, or the task of a run of calls.
// So what the settings' instructions or schemas hold is none.
func Needs(t conversation.Transcript, s memory.Settings) (needs []formats.Probe) {
	used, quoted := make([][]usedValue, len(t)), make([][]quote, len(t))
	var phrases []string
	for i, m := range t {
		if m.Role == conversation.Assistant {
			used[i], quoted[i] = valuesUsedBy(m), quotesIn(m)
		}
		for _, value := range used[i] {
			phrases = append(phrases, value.texts()...)
		}
		for _, q := range quoted[i] {
			phrases = append(phrases, q.lines...)
		}
	}
	finder := needFinder{transcript: t, said: mentions(t, phrases), alwaysSent: searchable(s.Instructions) + " " + searchable(s.ToolSchemas)}
	for i := range t {
		if s := t[i].Shortening; s != nil && s.Summary != "" {
			finder.sentFrom, finder.summary = s.From, searchable(s.Summary)
		}
		if i > 0 && t[i-1].NextChat != nil {
			finder.sentFrom, finder.summary = i, ""
		}
		for _, text := range finder.neededAt(i, used[i]) {
			needs = append(needs, formats.Probe{At: i, Expect: []string{text}})
		}
		for _, lines := range finder.copiedAt(i, quoted[i]) {
			needs = append(needs, formats.Probe{At: i, Expect: lines})
		}
		if task, isNeeded := finder.taskAt(i); isNeeded {
			needs = append(needs, formats.Probe{At: i, Question: TaskLabel, Evidence: []int{task}})
		}
	}
	return needs
}

// TaskLabel stands for the question of a need that is the task.
const TaskLabel = "The task"

type needFinder struct {
	transcript conversation.Transcript
	said       map[string][]int
	// alwaysSent is the searchable text of the instructions and the schemas.
	alwaysSent string
	// sentFrom and summary are those of a log's latest compaction, or of the start of a chat. The summary is searchable text.
	sentFrom int
	summary  string
}

// neededAt returns those of a message's values that are needs, each once.
func (f needFinder) neededAt(index int, values []usedValue) (needed []string) {
	taken := map[string]bool{}
	for _, value := range f.supplied(index, values) {
		folded := searchable(value.text)
		isNeed := f.wasSent(index, value.text) && (!value.inReply || f.isRepeated(index, value.text))
		if isNeed && !taken[folded] && !prose.ContainsPhrase(f.alwaysSent, folded) {
			needed = append(needed, value.text)
			taken[folded] = true
		}
	}
	return needed
}

// supplied returns each value that is supplied, and of any other the parts that are.
func (f needFinder) supplied(index int, values []usedValue) (found []usedValue) {
	for _, value := range values {
		if f.isSupplied(index, value.text) {
			found = append(found, value)
		} else {
			found = append(found, f.supplied(index, value.parts)...)
		}
	}
	return found
}

// copiedAt returns the lines that each of a message's quotes took from earlier ones. An agent edits what it wrote itself too.
// A quote that adds no line to the one before is left out, since the new text of an edit repeats much of the old.
func (f needFinder) copiedAt(index int, quotes []quote) (copies [][]string) {
	var before []string
	wasSaid := func(line string) bool {
		isSaid := len(passage{messages: f.said[line]}.before(index)) > 0
		return isSaid && f.wasSent(index, line) && !prose.ContainsPhrase(f.alwaysSent, searchable(line))
	}
	for _, q := range quotes {
		lines := q.copied(wasSaid)
		if slices.ContainsFunc(lines, func(line string) bool { return !slices.Contains(before, line) }) {
			copies, before = append(copies, lines), lines
		}
	}
	return copies
}

// taskAt returns the index of the message that opened an agent's run of calls, if the turn's last request is the one for an index.
// One need stands for all its requests, because a task that has gone does not come back.
func (f needFinder) taskAt(index int) (task int, isNeeded bool) {
	const shortestRun = 3 // requests. A need for every small turn would only water the others down.
	t := f.transcript
	turn := t.TurnOf(index)
	task = t.Start(turn)
	isLastOfMany := t[index] == t.Reply(turn) && len(t.AnswersIn(turn)) >= shortestRun
	return task, isLastOfMany && task >= f.sentFrom && strings.TrimSpace(t[task].Content) != ""
}

func (f needFinder) isSource(index int) bool {
	return f.transcript[index].Role != conversation.Assistant
}

// isSupplied reports whether a user's message or a tool's result before the index holds the text.
func (f needFinder) isSupplied(index int, text string) bool {
	return slices.ContainsFunc(passage{messages: f.said[text]}.before(index), f.isSource)
}

// wasSent reports whether a supplied text outlasted the log's compactions. If it did not, the assistant had it from
// something that the log lacks, so it needed no message for it.
func (f needFinder) wasSent(index int, text string) bool {
	said := passage{messages: f.said[text]}.before(index)
	return said[len(said)-1] >= f.sentFrom || prose.ContainsPhrase(f.summary, searchable(text))
}

// isRepeated reports whether a reply took a supplied text from an earlier turn. What the assistant said first, it may know by itself.
func (f needFinder) isRepeated(index int, text string) bool {
	said := passage{messages: f.said[text]}.before(index)
	inThisTurn, _ := slices.BinarySearch(said, f.transcript.Start(f.transcript.TurnOf(index)))
	return f.isSource(said[0]) && !slices.ContainsFunc(said[inThisTurn:], f.isSource)
}

// ProbesToJudge returns the own probes of a conversation that is studied alone. If it has none, it derives them: the needs and,
// if there are none of those or no tools, the suggested facts too, since one plain chat has too few needs to go by.
func ProbesToJudge(t conversation.Transcript, own []formats.Probe, s memory.Settings) (probes []formats.Probe, derived bool) {
	if len(own) > 0 {
		return own, false
	}
	needs := Needs(t, s)
	if t.UsesTools() && len(needs) > 0 {
		return needs, true
	}
	return append(Suggest(t), needs...), true
}

// DescribeDerived counts the facts of derived probes, as in "10 suggested facts and 2 needs".
func DescribeDerived(facts []*Fact) string {
	suggested := len(AskedAtTheEnd(facts))
	switch needs := len(facts) - suggested; {
	case needs == 0:
		return prose.Count(suggested, "suggested fact")
	case suggested == 0:
		return prose.Count(needs, "need")
	default:
		return prose.Count(suggested, "suggested fact") + " and " + prose.Count(needs, "need")
	}
}
