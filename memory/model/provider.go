package model

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

// provider is a service that speaks OpenAI's chat completions, and takes a fixed key or none.
type provider struct {
	name, label string
	// local is true for a program that people run themselves, which needs no key.
	local   bool
	keyVars []string // the first that is set holds the key
	urlVar  string
	url     string // used when urlVar is not set; a key is then required, unless the provider is local
	// complete turns the value of urlVar into the base of the API, if it is not that already.
	complete func(string) string
	dialect  func(model string, base *url.URL) chatDialect
	list     func(context.Context, *openAIModel) ([]Found, error)
}

var providers = []provider{
	{
		name: "openai", label: "OpenAI", keyVars: []string{"OPENAI_API_KEY"}, urlVar: "OPENAI_BASE_URL",
		url: "https://api.openai.com/v1", dialect: openAIDialect, list: listOpenAIStyle,
	},
	{
		name: ollamaName, label: "Ollama", local: true, urlVar: "OLLAMA_HOST",
		url: "http://127.0.0.1:11434/v1", complete: ollamaURL, dialect: ollamaDialect, list: listOllama,
	},
	{
		name: "lmstudio", label: "LM Studio", local: true, urlVar: "LMSTUDIO_BASE_URL",
		url: "http://127.0.0.1:1234/v1", complete: withV1, dialect: localDialect, list: listLMStudio,
	},
	{
		name: "llamacpp", label: "llama.cpp", local: true, urlVar: "LLAMACPP_BASE_URL",
		url: "http://127.0.0.1:9931/v1", complete: withV1, dialect: localDialect, list: listLlamaCpp,
	},
	{
		name: "anthropic", label: "Anthropic", keyVars: []string{"ANTHROPIC_API_KEY"}, urlVar: "ANTHROPIC_BASE_URL",
		url: "https://api.anthropic.com/v1", complete: withV1, dialect: plainDialect, list: listAnthropic,
	},
	{
		name: "gemini", label: "Google Gemini", keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, urlVar: "GEMINI_BASE_URL",
		url: "https://generativelanguage.googleapis.com/v1beta/openai", dialect: plainDialect, list: listOpenAIStyle,
	},
	{
		name: "openrouter", label: "OpenRouter", keyVars: []string{"OPENROUTER_API_KEY"}, urlVar: "OPENROUTER_BASE_URL",
		url: "https://openrouter.ai/api/v1", dialect: openRouterDialect, list: listOpenAIStyle,
	},
}

func providerNamed(name string) (p provider, known bool) {
	i := slices.IndexFunc(providers, func(p provider) bool { return p.name == name })
	if i < 0 {
		return p, false
	}
	return providers[i], true
}

// IsLocal reports whether a spec names a model of a program that people run themselves, so that it has no price.
func IsLocal(spec string) bool {
	name, model := splitSpec(spec)
	p, _ := providerNamed(name)
	return p.local && !strings.HasSuffix(model, "cloud") // Ollama passes those on to its own service
}

// AddressVariable names the environment variable that holds a provider's address.
func AddressVariable(providerName string) (variable string, known bool) {
	p, known := providerNamed(providerName)
	return p.urlVar, known
}

// ProviderNames lists what may stand before the colon of a spec.
func ProviderNames() string {
	var names []string
	for _, p := range providers {
		names = append(names, p.name)
	}
	return strings.Join(append(names, bedrockName, vertexName), ", ")
}

// Public is how anyone reaches an OpenAI-style model. It holds nothing from this server's environment.
type Public struct {
	Provider, Model, URL string
	// KeyVariable is empty if the provider takes no key.
	KeyVariable string
}

// PublicEndpoint returns false for a model that is not behind an OpenAI-style endpoint with a fixed key.
func PublicEndpoint(spec string) (Public, bool) {
	name, model := splitSpec(spec)
	p, known := providerNamed(name)
	if !known {
		return Public{}, false
	}
	return Public{Provider: name, Model: model, URL: p.url, KeyVariable: cmp.Or(p.keyVars...)}, true
}

func newEndpoint(spec string, config Config) (endpoint, error) {
	switch name, model := splitSpec(spec); {
	case name == bedrockName && model != "":
		return newBedrock(spec, model, config), nil
	case name == vertexName && model != "":
		return newVertex(spec, model, config)
	}
	m, err := newOpenAIModel(spec, config)
	if name, _ := splitSpec(spec); name == ollamaName && err == nil {
		return newOllamaModel(m, config), nil
	}
	return m, err
}

func newOpenAIModel(spec string, config Config) (*openAIModel, error) {
	name, model := splitSpec(spec)
	p, known := providerNamed(name)
	if !known || model == "" {
		return nil, memory.Invalid("the model %q must be builtin or PROVIDER:NAME, where PROVIDER is one of %s", spec, ProviderNames())
	}
	if p.lacksKey(config) {
		return nil, memory.Invalid("%s needs a key: set %s, or %s for a server that takes none", spec, p.keyVars[0], p.urlVar)
	}
	return p.reach(spec, model, config)
}

func (p provider) key(config Config) string {
	key := config.pastedKey
	for _, variable := range p.keyVars {
		key = cmp.Or(key, config.get(variable))
	}
	return key
}

func (p provider) lacksKey(config Config) bool {
	return !p.local && config.get(p.urlVar) == "" && p.key(config) == ""
}

// reach returns one of the provider's models, whose errors start with subject.
func (p provider) reach(subject, model string, config Config) (*openAIModel, error) {
	address := strings.TrimRight(config.get(p.urlVar), "/")
	switch {
	case address == "":
		address = p.url
	case p.complete != nil:
		address = p.complete(address)
	}
	base, err := parseAddress(address, p.urlVar)
	if err != nil {
		return nil, err
	}
	key, check := p.key(config), openAIChecklist(p.urlVar, p.keyVars)
	if config.pastedKey != "" {
		check.access = "that the whole key was pasted, and that it is still valid at " + p.label
	}
	return &openAIModel{
		caller:      caller{spec: subject, timeout: config.Timeout, check: check},
		chatDialect: p.dialect(model, base),
		base:        base,
		key:         func(context.Context) (string, error) { return key, nil },
	}, nil
}

func parseAddress(address, urlVar string) (*url.URL, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, memory.Invalid("%s must be an http:// or https:// address", urlVar)
	}
	return base, nil
}

func withV1(address string) string { return strings.TrimSuffix(address, "/v1") + "/v1" }

// ollamaURL accepts what Ollama does: a host, a host and port, or a URL.
func ollamaURL(address string) string {
	if !strings.Contains(address, "://") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			address = net.JoinHostPort(strings.Trim(address, "[]"), "11434")
		}
		address = "http://" + address
	}
	return withV1(address)
}

// reasoningGemini matches the models that think unless they are told otherwise.
var reasoningGemini = regexp.MustCompile(`gemini-[3-9]`)

// latestGemini matches the names that stand for whichever of those is newest.
var latestGemini = regexp.MustCompile(`gemini-[a-z-]+-latest`)

func plainDialect(model string, _ *url.URL) chatDialect {
	reasons := reasoningGemini.MatchString(model)
	return chatDialect{model: model, noSampling: takesNoSampling.MatchString(model), effort: reasons, signsCalls: reasons || latestGemini.MatchString(model)}
}

func ollamaDialect(model string, _ *url.URL) chatDialect {
	return chatDialect{model: model, toolsAsText: true}
}

func localDialect(model string, _ *url.URL) chatDialect {
	return chatDialect{model: model, toolsAsText: true, topK: true}
}

func openRouterDialect(model string, base *url.URL) chatDialect {
	d := plainDialect(model, base)
	d.topK, d.keepMiddle = true, true
	if reasoningModel.MatchString(strings.TrimPrefix(model, "openai/")) {
		d.effort, d.noSampling = true, true
	}
	return d
}

var (
	openAIHost     = regexp.MustCompile(`(^|\.)(openai\.com|azure\.com|azure\.us)$`)
	reasoningModel = regexp.MustCompile(`^(o\d(-mini|-pro|-preview)?(-\d.*)?|gpt-[5-9].*)$`)
)

// openAIDialect tells OpenAI and Azure from the local servers that share their variables.
func openAIDialect(model string, base *url.URL) chatDialect {
	reasoning := reasoningModel.MatchString(model)
	hosted := reasoning || openAIHost.MatchString(base.Hostname())
	return chatDialect{model: model, noStop: reasoning, noSampling: reasoning, effort: reasoning, completionTokens: hosted, topK: !hosted}
}
