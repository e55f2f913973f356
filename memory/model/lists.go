package model

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"memplay/memory/model/modeltable"
)

// Each list function returns names without their provider, in Found.Spec.

// openAIList is the answer of /v1/models, with the fields that some servers add.
type openAIList struct {
	Data []struct {
		ID string
		// OpenRouter
		Context int `json:"context_length"`
		// LM Studio
		Type          string
		MostContext   int `json:"max_context_length"`
		LoadedContext int `json:"loaded_context_length"`
		// llama.cpp
		Meta struct {
			TrainedContext int `json:"n_ctx_train"`
		}
	}
}

var (
	embedderName = regexp.MustCompile(`(?i)embed|minilm|\b(bge|e5|gte)-`)
	// otherKindName matches the models that take or make something other than a chat's text.
	otherKindName = regexp.MustCompile(
		`audio|image|realtime|transcribe|tts|whisper|dall-e|moderation|sora|veo|lyria|computer-use|deep-research|robotics|babbage|davinci`)
)

func list(ctx context.Context, server *openAIModel, r plainRequest) (found []Found, err error) {
	answer, _, err := fetch[openAIList](ctx, server, r)
	for _, m := range answer.Data {
		name := strings.TrimPrefix(m.ID, "models/") // as Gemini lists them
		found = append(found, Found{
			Spec: name, Embeds: m.Type == "embeddings" || embedderName.MatchString(name),
			Context: cmp.Or(m.LoadedContext, m.MostContext, m.Context, m.Meta.TrainedContext),
		})
	}
	return found, err
}

func listOpenAIStyle(ctx context.Context, server *openAIModel) ([]Found, error) {
	return list(ctx, server, plainRequest{url: server.base.JoinPath("models")})
}

// listAnthropic uses Anthropic's own route, which has the same address and the same shape, but is in pages of 20.
func listAnthropic(ctx context.Context, server *openAIModel) ([]Found, error) {
	key, _ := server.key(ctx) // a fixed key cannot fail
	address := server.base.JoinPath("models")
	address.RawQuery = "limit=1000"
	return list(ctx, server, plainRequest{url: address, header: http.Header{"X-Api-Key": {key}, "Anthropic-Version": {"2023-06-01"}}})
}

func listLMStudio(ctx context.Context, server *openAIModel) ([]Found, error) {
	return list(ctx, server, plainRequest{url: server.besideV1("/api/v0/models")})
}

// listLlamaCpp gives the context size that the server was started with, which may be far below the model's own.
func listLlamaCpp(ctx context.Context, server *openAIModel) ([]Found, error) {
	found, err := listOpenAIStyle(ctx, server)
	if err != nil {
		return nil, err
	}
	type properties struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	inUse, _, _ := fetch[properties](ctx, server, plainRequest{url: server.besideV1("/props")}) // without it, the model's own size stands
	for i := range found {
		found[i].Context = cmp.Or(inUse.Settings.Context, found[i].Context)
	}
	return found, nil
}

func listOllama(ctx context.Context, server *openAIModel) (found []Found, err error) {
	type tags struct{ Models []struct{ Name string } }
	answer, _, err := fetch[tags](ctx, server, plainRequest{url: server.besideV1("/api/tags")})
	for _, m := range answer.Models {
		// A model that cannot be described is still listed, and its test call will say what is wrong.
		description, _, _ := fetch[ollamaDescription](ctx, server, ollamaRequestAbout(server, "/api/show", m.Name))
		found = append(found, Found{
			Spec: strings.TrimSuffix(m.Name, ":latest"), Context: description.contextSize(),
			Embeds: slices.Contains(description.Capabilities, "embedding"),
		})
	}
	return found, err
}

// withTableFacts fills in what a hosted provider's list does not say, drops what is of no use here, and sorts the rest.
func withTableFacts(all []Found, now time.Time) (usable []Found) {
	for _, m := range all {
		row, _ := modeltable.Of(m.Spec)
		if !row.EndsBy(now) && !otherKindName.MatchString(m.Spec) {
			usable = append(usable, Found{Spec: m.Spec, Embeds: m.Embeds || row.Embeds, Context: cmp.Or(m.Context, row.Context)})
		}
	}
	slices.SortFunc(usable, func(a, b Found) int { return strings.Compare(a.Spec, b.Spec) })
	return usable
}
