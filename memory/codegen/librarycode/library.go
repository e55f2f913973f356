package librarycode

import (
	"memplay/memory"
	"memplay/memory/policy"
)

// Library is a Python library, at the version on which its programs are tested.
type Library struct {
	Name, Package, Version string
	// Companions are the other pip requirements of its programs.
	Companions string
	template   string
}

// Classic is the library that the package snippet writes for.
var Classic = Library{Name: "classic LangChain", Package: "langchain-classic", Version: "1.1.0"}

var (
	langChain  = libraryOf("langchain-summarize", "LangChain", "langchain-core==1.9.6 langchain-openai==1.8.11", "langchain.py.tmpl")
	agentsSDK  = libraryOf("agents-session", "the OpenAI Agents SDK", "", "agents.py.tmpl")
	llamaIndex = libraryOf("llamaindex", "LlamaIndex", "llama-index-llms-openai==0.9.1", "llamaindex.py.tmpl")
)

func libraryOf(preset, name, companions, template string) Library {
	p := policy.PresetNamed(preset)
	return Library{Name: name, Package: p.Library, Version: p.Version, Companions: companions, template: template}
}

// nearest goes by what the settings do and not by the preset's name, since a preset can be varied into another's policy.
func nearest(s *memory.Settings) Library {
	trims := s.Strategy == "trim"
	switch {
	case trims && s.KeepBy == memory.KeepFlush && s.Trigger.Set:
		return llamaIndex
	case trims && s.KeepBy == memory.KeepItems, s.Strategy == "buffer" && s.Clear == memory.ClearToPreview:
		return agentsSDK
	}
	return langChain
}
