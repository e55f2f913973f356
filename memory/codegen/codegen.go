// Package codegen writes settings as code for an application, in one of several styles.
package codegen

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/codegen/function"
	"memplay/memory/codegen/librarycode"
	"memplay/memory/codegen/snippet"
	"memplay/memory/conversation"
	"memplay/memory/model/modeltable"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Style is one kind of code.
type Style struct {
	Name, Label string
	// caveat follows its name when it is suggested, if it only comes near what it can express.
	caveat string
	// lacks lists the settings in use that it would have to leave out.
	lacks func(memory.Settings) []*policy.Field
	write func(memory.Settings, conversation.Transcript) (Program, error)
}

// Program is code, with a title and a sentence for its reader.
type Program struct{ Title, About, Code string }

// Styles is the table of them all.
var Styles = []*Style{
	{Name: "current", Label: "Library", lacks: lackedByLibraries, write: forLibrary},
	asFunction(function.Python, "Python", function.OpenAI, "OpenAI"),
	asFunction(function.Python, "Python", function.Anthropic, "Anthropic"),
	asFunction(function.TypeScript, "TypeScript", function.OpenAI, "OpenAI"),
	asFunction(function.TypeScript, "TypeScript", function.Anthropic, "Anthropic"),
	{Name: "classic", Label: "Classic LangChain", caveat: "has something like it, which will not cost the same", lacks: lackedByClassic, write: forClassic},
}

// StyleNames lists them with commas.
func StyleNames() string {
	var names []string
	for _, style := range Styles {
		names = append(names, style.Name)
	}
	return strings.Join(names, ", ")
}

// Choose returns the style with a name. With none, it is a library's if one can express the settings,
// and otherwise a Python function for the provider of the conversation, which may be empty.
func Choose(name string, s memory.Settings, t conversation.Transcript) (*Style, error) {
	if name == "" {
		name = "current"
		if wantsFunction := len(lackedByLibraries(s)) > 0 || s.Preset == policy.AnthropicPreset; wantsFunction && len(function.Lacks(s)) == 0 {
			name = "python-openai"
			if s.Preset == policy.AnthropicPreset || s.CacheLife != "" || modeltable.CacheKindOf(policy.ModelOf(&s, t)) == modeltable.ClaudeCache {
				name = "python-anthropic"
			}
		}
	}
	i := slices.IndexFunc(Styles, func(style *Style) bool { return style.Name == name })
	if i < 0 {
		return nil, memory.Invalid("style must be one of %s, not %q", StyleNames(), prose.Excerpt(name, 40))
	}
	return Styles[i], nil
}

// Write refuses settings that the style would have to leave out, since the code would then not cost what was measured.
func (style *Style) Write(s memory.Settings, t conversation.Transcript) (Program, error) {
	if s.IsCommand() {
		return Program{}, memory.InputError("the memory command is your own code already; choose another strategy")
	}
	var lacked []string
	for _, f := range slices.Concat(style.lacks(s), changedFromDefault(s, policy.FieldNamed("reset_every"))) {
		lacked = append(lacked, "--"+f.Flag()+" "+prose.Excerpt(f.Get(s), 40))
	}
	if lacked == nil {
		return style.write(s, t)
	}
	advice := "change that, or write it yourself"
	if i := slices.IndexFunc(Styles, func(other *Style) bool { return len(other.lacks(s)) == 0 }); i >= 0 && s.ResetEvery == 0 {
		advice = "the style " + Styles[i].Name + " " + cmp.Or(Styles[i].caveat, "can")
	}
	return Program{}, memory.Invalid("this style of code cannot express %s, and without that it would send other prompts; %s", prose.List(lacked), advice)
}

func asFunction(language function.Language, languageLabel string, api function.API, apiLabel string) *Style {
	return &Style{
		Name: string(language) + "-" + string(api), Label: languageLabel + " · " + apiLabel, lacks: function.Lacks,
		write: func(s memory.Settings, t conversation.Transcript) (Program, error) {
			code, err := function.Write(s, t, language, api)
			about := "One function over " + apiLabel + "'s messages, with no dependency but a tokeniser."
			return Program{Title: "A " + languageLabel + " function", About: about, Code: code}, err
		},
	}
}

func forLibrary(s memory.Settings, _ conversation.Transcript) (Program, error) {
	p, err := librarycode.Write(s)
	return programFor(p.Library, p.Code), err
}

func forClassic(s memory.Settings, t conversation.Transcript) (Program, error) {
	code, err := snippet.LangChain(s, t)
	return programFor(librarycode.Classic, code), err
}

func programFor(library librarycode.Library, code string) Program {
	about := "Python, for " + library.Package + " " + library.Version + ". Its comment says where it departs from the settings."
	return Program{Title: "Code for " + library.Name, About: about, Code: code}
}

// changedFromDefault keeps those of some settings that are in use with another value than their default.
func changedFromDefault(s memory.Settings, fields ...*policy.Field) []*policy.Field {
	return slices.DeleteFunc(fields, func(f *policy.Field) bool { return !f.InUse(s) || f.Get(s) == f.Get(policy.Defaults()) })
}

// lackedByAllLibraries are the policies that only a function of one's own can have, and pruning, which none has.
func lackedByAllLibraries(s memory.Settings) []*policy.Field {
	fields := changedFromDefault(s, append([]*policy.Field{policy.FieldNamed("prune_to")}, policy.ForAgents...)...)
	if s.Strategy == policy.CompactName || s.Strategy == policy.RecordedCutsName {
		fields = append(fields, policy.StrategyField)
	}
	return fields
}

func lackedByLibraries(s memory.Settings) []*policy.Field {
	fields := lackedByAllLibraries(s)
	program, _ := librarycode.Write(s) // Style.Write reports an error
	for _, f := range policy.ToolsGroup.Fields() {
		if program.DepartsFrom(f) {
			fields = append(fields, f)
		}
	}
	for _, layer := range policy.LayersInUse(policy.New(s)) {
		if layer.BuiltInto(&s) {
			fields = append(fields, policy.StrategyField)
		} else {
			fields = append(fields, layer.Switch)
		}
	}
	return fields
}

func lackedByClassic(s memory.Settings) []*policy.Field {
	fields := append(lackedByAllLibraries(s), changedFromDefault(s, policy.Clear)...)
	for _, layer := range policy.LayersInUse(policy.New(s)) {
		if layer.Part() != policy.PartRecall && layer.Part() != policy.PartNotes {
			fields = append(fields, layer.Switch)
		}
	}
	return fields
}
