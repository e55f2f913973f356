// Package pymodel writes a model and its parameters as Python expressions, for the programs that settings are exported as.
package pymodel

import (
	"fmt"
	"strconv"

	"memplay/memory"
	"memplay/memory/model"
)

// StandIn takes the place of a chat model that an OpenAI client cannot reach.
const StandIn = "gpt-6-luna"

// Model holds Python expressions. Go's quoting of valid UTF-8 is Python's too.
type Model struct {
	Name string
	// URL and Key are empty for OpenAI itself, whose clients know both.
	URL, Key string
	// ReadsKey is true if Key needs the module os.
	ReadsKey bool
	StandsIn bool
}

// For returns the model of a spec, or else OpenAI's model standIn.
func For(spec, standIn string) Model {
	e, ok := model.PublicEndpoint(spec)
	if !ok {
		return Model{Name: strconv.Quote(standIn), StandsIn: true}
	}
	m := Model{Name: strconv.Quote(e.Model)}
	if e.Provider == "openai" {
		return m
	}
	m.URL, m.Key = strconv.Quote(e.URL), `"none"`
	if e.KeyVariable != "" {
		m.Key, m.ReadsKey = "os.environ["+strconv.Quote(e.KeyVariable)+"]", true
	}
	return m
}

// Arguments are the keyword arguments that name the model and reach it. Clients differ in their keyword for the URL.
func (m Model) Arguments(urlKeyword string) []string {
	return append([]string{"model=" + m.Name}, m.Endpoint(urlKeyword)...)
}

// Endpoint is Arguments without the name.
func (m Model) Endpoint(urlKeyword string) []string {
	if m.URL == "" {
		return nil
	}
	return []string{urlKeyword + "=" + m.URL, "api_key=" + m.Key}
}

// Sampling has a keyword argument for each parameter that is set.
func Sampling(temperature, topP memory.Optional[float64]) (arguments []string) {
	if temperature.Set {
		arguments = append(arguments, fmt.Sprint("temperature=", temperature.Value))
	}
	if topP.Set {
		arguments = append(arguments, fmt.Sprint("top_p=", topP.Value))
	}
	return arguments
}
