package playground

import (
	"strings"

	"memplay/memory/lab/presetmatch"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/facts"
)

// policySentence says what the search for a preset found.
func policySentence(f presetmatch.Report) string {
	requests := "every request (" + prose.Number(f.Requests) + " so far)"
	switch {
	case f.Shortened == 0:
		return "Every request so far has held the whole conversation, so there is no policy to name yet."
	case len(f.Matches) == 0:
		return "No preset was found that reproduces " + requests + ". " +
			"The application left out or changed messages in " + prose.Count(f.Shortened, "request") + "."
	case len(f.Matches) == 1:
		return "This preset reproduces " + requests + ":"
	}
	return "Each of these presets reproduces " + requests + ". More calls may tell them apart:"
}

// matchLabel leaves out the summary's cap, which is ours and not the application's.
func matchLabel(m presetmatch.Match) string {
	label, _, _ := strings.Cut(policy.Label(m.Settings), " · cap ")
	return label
}

func matchRange(m presetmatch.Match) string {
	field := policy.FieldNamed(m.Setting)
	switch name := "“" + field.Label + "”"; {
	case m.Low == m.High:
		return "No other value of " + name + " fits."
	case m.High == field.Max:
		return name + " may be anything from " + prose.Number(m.Low) + " up."
	default:
		return name + " may be anything from " + prose.Number(m.Low) + " to " + prose.Number(m.High) + "."
	}
}

// matchCaveat says why the number in the application's code may differ, or is empty.
func matchCaveat(m presetmatch.Match) string {
	if m.Setting == "trigger" {
		return "LangChain also goes by the provider's count, so the trigger in your code may be higher."
	}
	return ""
}

func (p Playground) compareWithURL(m presetmatch.Match) string {
	return facts.CompareURL(p.Chat, p.Chat.Settings, m.Settings)
}
