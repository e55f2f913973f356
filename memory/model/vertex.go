package model

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"memplay/memory"
	"memplay/memory/model/loopback"
)

const (
	vertexName = "vertex"
	vertexURL  = "VERTEX_BASE_URL"
)

var googleLocation = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// newVertex reaches Vertex AI through its OpenAI-style endpoint.
func newVertex(spec, model string, config Config) (*openAIModel, error) {
	project := config.get("GOOGLE_CLOUD_PROJECT")
	address := strings.TrimRight(config.get(vertexURL), "/")
	if address == "" {
		location := cmp.Or(config.get("GOOGLE_CLOUD_LOCATION"), "global")
		if project == "" {
			return nil, memory.Invalid("%s needs a project: set GOOGLE_CLOUD_PROJECT", spec)
		}
		if !googleLocation.MatchString(location) {
			return nil, memory.Invalid("GOOGLE_CLOUD_LOCATION must be global or a region, such as us-central1")
		}
		address = vertexAddress(project, location)
	}
	base, err := parseAddress(address, vertexURL)
	if err != nil {
		return nil, err
	}
	// The token opens the whole Google Cloud account, so it never crosses a network in the clear.
	if base.Scheme != "https" && !loopback.Is(base.Hostname()) {
		return nil, memory.Invalid("%s must be an https:// address, unless it is on this machine", vertexURL)
	}
	if !strings.Contains(model, "/") {
		model = "google/" + model
	}

	check := openAIChecklist(vertexURL, nil)
	check.address = "GOOGLE_CLOUD_LOCATION or " + vertexURL
	check.access = "GOOGLE_CLOUD_PROJECT, that its Vertex AI API is enabled, and that the Google credentials may use it"
	check.name = "the model's name, and that it is served in " + check.address
	login := &googleLogin{timeout: config.Timeout}
	return &openAIModel{
		caller:      caller{spec: spec, timeout: config.Timeout, check: check},
		chatDialect: plainDialect(model, base),
		base:        base, key: login.token, account: project,
	}, nil
}

func vertexAddress(project, location string) string {
	var host string
	switch location {
	case "global":
		host = "aiplatform.googleapis.com"
	case "us", "eu":
		host = "aiplatform." + location + ".rep.googleapis.com"
	default:
		host = location + "-aiplatform.googleapis.com"
	}
	return "https://" + host + "/v1beta1/projects/" + url.PathEscape(project) + "/locations/" + location + "/endpoints/openapi"
}
