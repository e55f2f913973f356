package model

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

// provider is a service that speaks OpenAI's chat completions.
type provider struct {
	name    string
	keyVars []string // the first that is set holds the key
	urlVar  string
	url     string // used when urlVar is not set; a key is then required
	// complete turns the value of urlVar into the base of the API, if it is not that already.
	complete func(string) string
	dialect  func(model string, base *url.URL) dialect
}

var providers = []provider{
	{
		name: "openai", keyVars: []string{"OPENAI_API_KEY"}, urlVar: "OPENAI_BASE_URL",
		url: "https://api.openai.com/v1", dialect: openAIDialect,
	},
	{
		name: "ollama", urlVar: "OLLAMA_HOST",
		url: "http://127.0.0.1:11434/v1", complete: ollamaURL, dialect: plainDialect,
	},
	{
		name: "anthropic", keyVars: []string{"ANTHROPIC_API_KEY"}, urlVar: "ANTHROPIC_BASE_URL",
		url: "https://api.anthropic.com/v1", complete: withV1, dialect: plainDialect,
	},
	{
		name: "gemini", keyVars: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, urlVar: "GEMINI_BASE_URL",
		url: "https://generativelanguage.googleapis.com/v1beta/openai", dialect: plainDialect,
	},
	{
		name: "openrouter", keyVars: []string{"OPENROUTER_API_KEY"}, urlVar: "OPENROUTER_BASE_URL",
		url: "https://openrouter.ai/api/v1", dialect: openRouterDialect,
	},
}

// ProviderNames lists what may stand before the colon of a spec.
func ProviderNames() string {
	var names []string
	for _, p := range providers {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

func newRemote(spec string, config Config) (*remote, error) {
	name, model := splitSpec(spec)
	i := slices.IndexFunc(providers, func(p provider) bool { return p.name == name })
	if i < 0 || model == "" {
		return nil, memory.Invalid("the model %q must be builtin or PROVIDER:NAME, where PROVIDER is one of %s", spec, ProviderNames())
	}
	p := providers[i]
	r := &remote{spec: spec, provider: p, timeout: config.Timeout}
	for _, v := range p.keyVars {
		r.key = cmp.Or(r.key, strings.TrimSpace(config.Getenv(v)))
	}

	address := strings.TrimRight(strings.TrimSpace(config.Getenv(p.urlVar)), "/")
	switch {
	case address == "" && r.key == "" && len(p.keyVars) > 0:
		return nil, memory.Invalid("%s needs a key: set %s, or %s for a server that takes none", spec, p.keyVars[0], p.urlVar)
	case address == "":
		address = p.url
	case p.complete != nil:
		address = p.complete(address)
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, memory.Invalid("%s must be an http:// or https:// address", p.urlVar)
	}
	r.base, r.dialect = base, p.dialect(model, base)
	return r, nil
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

func plainDialect(model string, _ *url.URL) dialect { return dialect{model: model} }

func openRouterDialect(model string, _ *url.URL) dialect {
	return dialect{model: model, topK: true, keepMiddle: true}
}

var (
	openAIHost     = regexp.MustCompile(`(^|\.)(openai\.com|azure\.com|azure\.us)$`)
	reasoningModel = regexp.MustCompile(`^(o\d(-mini|-pro|-preview)?(-\d.*)?|gpt-[5-9].*)$`)
)

// openAIDialect tells OpenAI and Azure from the local servers that share their variables.
func openAIDialect(model string, base *url.URL) dialect {
	reasoning := reasoningModel.MatchString(model)
	hosted := reasoning || openAIHost.MatchString(base.Hostname())
	return dialect{model: model, reasoning: reasoning, completionTokens: hosted, topK: !hosted}
}
