package handlers

import (
	"context"
	"crypto/sha256"
	"io"

	lru "github.com/hashicorp/golang-lru/v2"

	"memplay/internal/sizedcache"
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/views"
)

// labCache remembers the lab's recent work, so that another turn, target or price does not repeat it. Nothing depends on its being kept.
type labCache struct {
	findings *lru.Cache[studyKey, *lab.Findings]
	replays  *sizedcache.Cache[laneKey, *lab.Replay]
	answers  *lru.Cache[answerKey, lab.Answer]
}

func newLabCache() labCache {
	return labCache{
		findings: newLRU[studyKey, *lab.Findings](256),
		replays:  sizedcache.New[laneKey](replaysBudget, replaySize),
		answers:  newLRU[answerKey, lab.Answer](4096),
	}
}

// replaysBudget is in bytes, by the estimate of replaySize.
const replaysBudget = 256 << 20

// replaySize counts the messages too, which a replay keeps alive after their chat has closed.
func replaySize(r *lab.Replay) (size int) {
	for _, t := range r.Turns {
		size += 2<<10 + 2*(len(t.Input().Content)+len(t.Reply().Content))
		if t.Fold != nil {
			size += len(t.Fold.Text)
		}
	}
	return size
}

func newLRU[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // fails only on a size below 1
	return cache
}

// studyKey is all that a result depends on besides its settings.
type studyKey struct {
	chat              chat.Ref
	transcript, facts [sha256.Size]byte
	edit              memory.Edit
}

type laneKey struct {
	studyKey
	settings memory.Settings
}

type answerKey struct {
	laneKey
	turn     int
	state    memory.State
	notes    [sha256.Size]byte
	question string
}

// answerKeyOf names a question that is put to one state of a chat's memory, or of a lane's.
func answerKeyOf(c *chat.Chat, m memory.Memory, question string) answerKey {
	state := memory.State{Bounds: m.Bounds, Summary: memory.Summary{Text: m.Summary.Text}}
	return answerKey{
		laneKey: laneKey{studyKey: keyOf(c, nil), settings: *m.Settings},
		turn:    m.Transcript.Turns(), state: state, notes: m.Notes.Digest(), question: question,
	}
}

// answersTo returns those that are remembered, as far as the first question that has none.
func (n labCache) answersTo(s views.Subject, turn int) (answers []lab.Answer) {
	for _, f := range s.Facts {
		answer, known := n.answers.Get(answerKeyOf(s.Chat, s.At(turn), f.Question))
		if !known {
			break
		}
		answers = append(answers, answer)
	}
	return answers
}

func keyOf(c *chat.Chat, facts []*lab.Fact) studyKey {
	keys := sha256.New()
	for _, f := range facts {
		_, _ = io.WriteString(keys, f.Key()) // a hash takes every write
	}
	key := studyKey{chat: c.Ref(), transcript: c.Memory.Transcript.Digest(), facts: [sha256.Size]byte(keys.Sum(nil))}
	if edit := c.Edit(); edit != nil {
		key.edit = *edit
	}
	return key
}

func (n labCache) findingsOn(s views.Study) *lab.Findings {
	key := keyOf(s.Chat, s.Facts)
	findings, known := n.findings.Get(key)
	if !known {
		findings = &lab.Findings{}
		n.findings.Add(key, findings)
	}
	return findings
}

// A replay of no more turns than this is quick to run again, and would push out those that are not.
const quickTurns = 100

// replay runs a lane from the call cache. One that may yet gain from more calls is not remembered.
func (n labCache) replay(ctx context.Context, c *chat.Chat, replayer *lab.Replayer, settings memory.Settings) (*lab.Replay, error) {
	key := laneKey{studyKey: keyOf(c, replayer.Facts), settings: settings}
	if replay, known := n.replays.Get(key); known {
		return replay, nil
	}
	replay, err := replayer.Replay(ctx, settings, model.CacheOnly, nil)
	if err == nil && !lab.CallsRealModels(settings) && len(c.History) > quickTurns {
		n.replays.Add(key, replay)
	}
	return replay, err
}
