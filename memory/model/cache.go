package model

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"memplay/memory"
)

// Cache keeps the answers to memory calls. Each entry belongs to a chat or a replayed file.
type Cache interface {
	// Cached returns nil if there is no such entry.
	Cached(ctx context.Context, owner, key string) ([]byte, error)
	Cache(ctx context.Context, owner, key string, value []byte) error
}

// callKey is a call's model, parameters and input.
type callKey struct {
	Model     string
	Purpose   memory.Purpose
	Texts     []string
	Sampling  memory.Sampling
	Cap, From int
	Skipped   int `json:",omitempty"` // the keys of the first release lack it
	History   [sha256.Size]byte
}

func (k callKey) hash() string {
	identity, _ := json.Marshal(k) // strings and checked numbers always encode
	sum := sha256.Sum256(identity)
	return hex.EncodeToString(sum[:])
}

// keyOf has the transcript's digest in place of the messages, so that a lookup costs the same however many are pending.
func keyOf(r memory.WriteRequest) string {
	key := callKey{
		Model: r.Settings.Summarizer, Purpose: r.Writes.Purpose, Texts: r.Key, Sampling: r.Sampling(),
		Cap: r.Limit, From: r.From, Skipped: r.Skipped, History: r.History.Digest(),
	}
	if key.Texts == nil {
		key.Texts = []string{r.Text()}
	}
	return key.hash()
}

// Write answers from the cache, or makes the call if spending allows.
func (c *clientRun) Write(ctx context.Context, r memory.WriteRequest) (memory.Completion, error) {
	spec, purpose := r.Settings.Summarizer, r.Writes.Purpose
	model, unavailable := c.model(spec)
	if spec == memory.Builtin {
		return model.Write(ctx, r)
	}
	key := keyOf(r)
	release := c.claimIfSpending(ctx, key)
	defer release()
	stored, err := c.lookUp(ctx, key)
	if stored == nil && c.Known != nil {
		if text, isKnown := c.Known(r); isKnown {
			stored, _ = json.Marshal(memory.Completion{Text: text}) // a string always encodes
			c.keep(ctx, key, stored)
		}
	}
	switch {
	case err != nil:
		return memory.Completion{}, err
	case stored != nil && !c.missed:
		answer := memory.Completion{Cached: true}
		err := json.Unmarshal(stored, &answer)
		return answer, err
	case c.spending == dryRun:
		// Like a real answer, the placeholder differs from call to call, and so do the keys that build on it.
		input := inputTokens(r)
		if c.missed { // the request has a placeholder where it would have an earlier answer
			input += r.Limit
		}
		c.missed = true
		c.forecast.add(key, OneCall(spec, input, r.Limit))
		return memory.Completion{Text: key[:12]}, nil
	case !c.mayCall(ctx):
		return memory.Completion{}, memory.ErrNotCached
	case unavailable != nil:
		return memory.Completion{}, unavailable
	}

	var answer memory.Completion
	err = c.unlessGivenUp(purpose, func() (err error) {
		if err := c.announce(ctx, purpose, spec, func() int { return inputTokens(r) }); err != nil {
			return err
		}
		answer, err = model.Write(ctx, r)
		if err == nil && strings.TrimSpace(answer.Text) == "" {
			return errBlank
		}
		return err
	})
	if errors.Is(err, errBlank) {
		return answer, nil // the core says what that means, and bills it
	}
	if err == nil {
		value, _ := json.Marshal(answer) // strings and numbers always encode
		c.keep(ctx, key, value)
	}
	return answer, err
}

var errBlank = errors.New("the answer is blank")

// mayCall is false once a turn has been stopped, so that it spends no more.
func (c *clientRun) mayCall(ctx context.Context) bool {
	return c.spending == MayCall && ctx.Err() == nil
}

// lookUp and keep ignore cancellation, so that stopping a turn neither hides a stored answer nor loses one that was paid for.

func (c Client) lookUp(ctx context.Context, key string) ([]byte, error) {
	value, err := c.Cache.Cached(context.WithoutCancel(ctx), c.Owner, key)
	if err != nil {
		return nil, fmt.Errorf("the call cache cannot be read: %w", err)
	}
	return value, nil
}

func (c Client) keep(ctx context.Context, key string, value []byte) {
	if err := c.Cache.Cache(context.WithoutCancel(ctx), c.Owner, key, value); err != nil {
		slog.Warn("an answer could not be cached", "error", err)
	}
}

// storedVector returns nil for an entry that cannot be read, which is then embedded again.
func (c Client) storedVector(ctx context.Context, spec, text string) []float32 {
	value, err := c.lookUp(ctx, vectorKey(spec, text))
	vector := make([]float32, len(value)/4)
	if _, decodeErr := binary.Decode(value, binary.LittleEndian, vector); err != nil || decodeErr != nil || len(vector) == 0 {
		return nil
	}
	return vector
}

func (c Client) keepVector(ctx context.Context, spec, text string, vector []float32) {
	value, _ := binary.Append(nil, binary.LittleEndian, vector) // floats have a fixed size
	c.keep(ctx, vectorKey(spec, text), value)
}

func vectorKey(spec, text string) string {
	return callKey{Model: spec, Purpose: memory.ForEmbedding, Texts: []string{text}}.hash()
}
