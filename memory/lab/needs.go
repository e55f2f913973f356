package lab

import (
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats"
	"memplay/memory/text/prose"
)

// Needs derives probes from a recording. A need is a value that the assistant used at some request, and that only an earlier
// user's message or tool's result could have supplied. So what the settings' instructions or schemas hold is none.
func Needs(t conversation.Transcript, s memory.Settings) (needs []formats.Probe) {
	used := make([][]usedValue, len(t))
	var phrases []string
	for i, m := range t {
		if m.Role == conversation.Assistant {
			used[i] = valuesUsedBy(m)
		}
		for _, value := range used[i] {
			phrases = append(append(phrases, value.text), value.parts...)
		}
	}
	finder := needFinder{transcript: t, said: mentions(t, phrases), alwaysSent: searchable(s.Instructions) + " " + searchable(s.ToolSchemas)}
	for i, values := range used {
		if s := t[i].Shortening; s != nil && s.Summary != "" {
			finder.sentFrom, finder.summary = s.From, searchable(s.Summary)
		}
		for _, text := range finder.neededAt(i, values) {
			needs = append(needs, formats.Probe{At: i, Expect: []string{text}})
		}
	}
	return needs
}

type needFinder struct {
	transcript conversation.Transcript
	said       map[string][]int
	// alwaysSent is the searchable text of the instructions and the schemas.
	alwaysSent string
	// sentFrom and summary are those of a log's latest compaction. The summary is searchable text.
	sentFrom int
	summary  string
}

// neededAt returns those of a message's values that are needs, each once.
func (f needFinder) neededAt(index int, values []usedValue) (needed []string) {
	taken := map[string]bool{}
	for _, value := range values {
		candidates := value.parts
		if f.isSupplied(index, value.text) {
			candidates = []string{value.text}
		}
		for _, text := range candidates {
			folded := searchable(text)
			isNeed := f.isSupplied(index, text) && f.wasSent(index, text) && (!value.inReply || f.isRepeated(index, text))
			if isNeed && !taken[folded] && !prose.ContainsPhrase(f.alwaysSent, folded) {
				needed = append(needed, text)
				taken[folded] = true
			}
		}
	}
	return needed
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
