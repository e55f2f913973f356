package experiment

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"memplay/memory"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/policy"
)

// answerStore keeps paid answers to questions among a chat's cached calls, so that they go with the chat. The zero value keeps none.
type answerStore struct {
	cache model.Cache
	owner string
}

// storedAnswer is part of the stored format.
type storedAnswer struct {
	Text         string `json:"text"`
	PromptTokens int    `json:"prompt_tokens"`
}

func (s answerStore) keepsFor(m memory.Memory) bool { return s.cache != nil && !policy.AsksFreely(m) }

// get returns nil if no answer is kept.
func (s answerStore) get(ctx context.Context, m memory.Memory, question string) (*lab.Answer, error) {
	if !s.keepsFor(m) {
		return nil, nil
	}
	value, err := s.cache.Cached(ctx, s.owner, answerKey(m, question))
	if value == nil {
		return nil, err
	}
	var stored storedAnswer
	err = json.Unmarshal(value, &stored)
	return new(lab.Answer(stored)), err
}

// keep stores an answer even if ctx has ended, since it was paid for.
func (s answerStore) keep(ctx context.Context, m memory.Memory, question string, answer lab.Answer) error {
	if !s.keepsFor(m) {
		return nil
	}
	value, _ := json.Marshal(storedAnswer(answer)) // a text and a number always encode
	return s.cache.Cache(context.WithoutCancel(ctx), s.owner, answerKey(m, question), value)
}

// answerKey names a question that is put to one state of memory, and is part of the stored format.
// It leaves out the settings that have their default, so that a new setting changes no key, and those that only set a price.
func answerKey(m memory.Memory, question string) string {
	hash, defaults := sha256.New(), policy.Defaults()
	fmt.Fprintf(hash, "answer %x %x %q %q", m.Transcript.WholeDigest(), digestOf(m.Histories), m.Summary.Text, question)
	fmt.Fprintf(hash, " %d %d", m.PendingStart, m.WindowStart)
	for _, field := range policy.Fields {
		if value := field.Get(*m.Settings); value != field.Get(defaults) && field.Affects != policy.OnPrice {
			fmt.Fprintf(hash, " %s=%q", field.Name, value)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// digestOf is that of the only history, if there is just one, as it is in the keys that format 3 stored.
func digestOf(histories []*memory.History) (digest [sha256.Size]byte) {
	for _, h := range histories {
		own := h.Digest()
		subtle.XORBytes(digest[:], digest[:], own[:])
	}
	return digest
}
