package playground

import (
	"slices"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

// showsNext reports whether the prompt on show is yet to be sent.
func (p Playground) showsNext() bool { return p.tab() == ui.TabNext || p.turn() == nil }

// tabs leaves out two for a watched application's prompts: nobody knows its next one, and the JSON would be ours and not its own.
func (p Playground) tabs() []ui.TabLabel {
	return slices.DeleteFunc(slices.Clone(ui.Tabs), func(t ui.TabLabel) bool { return !p.offers(t.Tab) })
}

func (p Playground) offers(tab ui.Tab) bool {
	if p.Chat.Settings.IsCommand() && p.turn() != nil { // only the command knows its next prompt
		return tab != ui.TabNext
	}
	return !p.showsRecorded() || !p.Chat.Watched() || tab != ui.TabNext && tab != ui.TabJSON
}

// tab is the one on show.
func (p Playground) tab() ui.Tab {
	if !p.offers(p.View.Tab) {
		return ui.TabSent
	}
	return p.View.Tab
}

func (p Playground) prompt() memory.Prompt {
	if p.showsNext() {
		return p.Memory().Preview()
	}
	return p.turn().RequestPrompt(p.request())
}

// PromptText is what the Copy button takes.
func (p Playground) PromptText() string {
	prompt := p.prompt()
	if p.tab() == ui.TabJSON {
		return string(p.Models.RequestBody(prompt.Memory.Settings.Model, prompt))
	}
	return prompt.Text()
}

func (p Playground) promptCaption() string {
	prompt := p.prompt()
	size := prose.Count(prompt.Parts.Total(), "token")
	if prompt.Memory.Settings.Estimated() || p.Chat.Watched() {
		size = "est. " + size
	}
	if p.showsNext() {
		return "for turn " + prose.Number(p.turnNumber()+1) + " · " + size + " so far"
	}
	if theirs := p.request().Call.Usage.InputTokens; theirs > 0 {
		size += " · provider\u00a0" + prose.Number(theirs)
	} else if logged := p.loggedInput(); logged > 0 {
		size = size + " in the file · provider\u00a0" + prose.Number(logged)
	}
	if len(p.turn().MadeRequests()) > 1 {
		return "turn " + prose.Number(p.turnNumber()) + ", request " + prose.Number(p.requestNumber()) + " · " + size
	}
	return "turn " + prose.Number(p.turnNumber()) + " · " + size
}

// loggedInput is the provider's count of the request on show, if that is an imported log's own. Otherwise it is 0.
func (p Playground) loggedInput() int {
	if !p.showsRecorded() || p.Chat.Watched() {
		return 0
	}
	return p.turn().After.Transcript[p.request().Message].Usage.InputTokens
}

func countingNote(s *memory.Settings) string {
	if s.IsRecorded() {
		return "An estimate: counted with " + string(s.Encoding) + ", as every other strategy is here. The provider's count may differ."
	}
	if s.Estimated() {
		return "An estimate: counted with " + string(s.Encoding) + ", which is not this model's vocabulary."
	}
	return "Counted with " + string(s.Encoding) + "."
}

func (p Playground) requestNote() string {
	switch spec := p.prompt().Memory.Settings.Model; {
	case p.showsNext():
		return "Nothing has been sent yet. Your message will end this request."
	case p.turn().LastRequest().Call.Recorded():
		return "This reply was " + p.turn().LastRequest().Call.Model + ", so no request was made. This one would have been."
	case spec == memory.Builtin:
		return "The " + model.Label(spec) + " model needs no request. A real one would be sent this."
	}
	return ""
}
