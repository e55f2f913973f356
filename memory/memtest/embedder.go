package memtest

import (
	"encoding/json"
	"net/http"
	"strings"
)

// Embedder is the embedding model of a Provider.
const Embedder = "openai:embedder"

// topics are what the scripted embedder understands: a text's vector says which of them it touches.
var topics = [][]string{{"cat", "feline"}, {"budget", "money"}, {"nuts", "poison"}, {"Braga", "hometown"}}

// IsEmbedding reports whether the request asks for vectors.
func (r Request) IsEmbedding() bool { return r.Input != nil }

// Embedded returns every text that has been sent for embedding.
func (p *Provider) Embedded() (texts []string) {
	for _, r := range p.Requests() {
		texts = append(texts, r.Input...)
	}
	return texts
}

func embed(texts []string) http.HandlerFunc {
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var answer struct {
		Data []item `json:"data"`
	}
	for i, text := range texts {
		vector := make([]float32, len(topics)+1)
		vector[len(topics)] = 0.1
		for t, words := range topics {
			if strings.Contains(text, words[0]) || strings.Contains(text, words[1]) {
				vector[t] = 1
			}
		}
		answer.Data = append(answer.Data, item{Index: i, Embedding: vector})
	}
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(answer) } // the client may have left
}
