// Package librarycode writes settings as a Python program in the current idiom of the nearest library.
// Each program has a function chat(inputs, tools), and a comment that says where it departs from the settings.
package librarycode

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
	"memplay/memory/policy"
)

// Program is Python source, with the library that it is written for.
type Program struct {
	Library Library
	Code    string
	// differences each start with the name of a setting.
	differences []string
}

// DepartsFrom reports whether the program does not follow a setting.
func (p Program) DepartsFrom(f *policy.Field) bool {
	return slices.ContainsFunc(p.differences, func(text string) bool { return strings.HasPrefix(text, f.Name+" ") })
}

// Write returns the program for valid settings. It leaves out pruning, resets, layers and all that only the package function has.
func Write(settings memory.Settings) (Program, error) {
	m := policy.New(settings)
	d := newDraft(m.Settings)
	library := nearest(m.Settings)
	src := source{draft: d, Library: library}
	switch library {
	case agentsSDK:
		src.AgentsSDK = d.forAgentsSDK()
	case llamaIndex:
		src.LlamaIndex = d.forLlamaIndex()
	default:
		src.LangChain = d.forLangChain()
	}
	d.noteWhatNoLibraryFollows()

	var code strings.Builder
	err := templates.ExecuteTemplate(&code, library.template, src)
	return Program{Library: library, Code: code.String(), differences: d.Differences}, err
}

// draft is what the programs for all libraries share. Whatever a user wrote goes into them as a quoted string, never as a comment.
type draft struct {
	s     *memory.Settings
	Label string
	// Differences start with the name of a setting. Live says how a run on a real model departs from our replay.
	Differences, Live []string

	// Instructions is empty if they are blank.
	Instructions string
	ReadsKey     bool
}

func newDraft(s *memory.Settings) *draft {
	d := &draft{s: s, Label: policy.Label(*s)}
	if strings.TrimSpace(s.Instructions) != "" {
		d.Instructions = s.Instructions
	}
	return d
}

func (d *draft) model(setting, spec string) pymodel.Model {
	m := pymodel.For(spec, pymodel.StandIn)
	d.differs(m.StandsIn, "%s: %s stands in for it. Put your own in its place.", setting, pymodel.StandIn)
	d.ReadsKey = d.ReadsKey || m.ReadsKey
	return m
}

// source is what a template is given. Only its own library's body is filled in.
type source struct {
	*draft
	Library    Library
	AgentsSDK  agentsBody
	LlamaIndex llamaIndexBody
	LangChain  langChainBody
}

//go:embed templates
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"join": strings.Join, "literal": literal, "comment": comment, "bullet": bullet, "assignCall": assignCall,
}).ParseFS(files, "templates/*"))
