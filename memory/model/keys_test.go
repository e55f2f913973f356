package model_test

import (
	"context"
	"slices"
	"testing"

	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy/recall"
)

// keyLog is a cache that holds nothing, and lists the keys that are written.
type keyLog struct{ keys []string }

func (*keyLog) Cached(context.Context, string, string) ([]byte, error) { return nil, nil }

func (l *keyLog) Cache(_ context.Context, _, key string, _ []byte) error {
	l.keys = append(l.keys, key)
	return nil
}

// Keys are in users' databases and exported files. If one changes, they pay for the same answers again.
// The first release gave these, so a failure here is mended in the code and never in the test.
func TestCacheKeysAreThoseOfTheFirstRelease(t *testing.T) {
	conversation := memtest.Transcript("My cat is called Miso.", "A good name.", "I live in Braga.", "A fine town.")
	for _, tc := range []struct {
		kind     string
		settings []string
		want     []string
	}{
		{"summaries", []string{"strategy", "summary"}, []string{
			"bc540898c162d1912d5ffc44dce5898593f18cea306a6ec22b57b8ca1dace2b7",
			"2e58dacc980ae96c954dc58008f851bad04b739aef615e6a40d395377c52a997",
		}},
		{"sampled summaries", []string{"strategy", "summary", "summary_temperature", "0.5", "summary_top_k", "9"}, []string{
			"4109605b92047bccf4b567d1c23960ee726b2ac88cca07b8a4915806b42a41fa",
			"d0373ff52aed8ca4728725b4c12c9b0408afe64697ff9bec13fe6238c9eac7f4",
		}},
		{"inline summaries", []string{"strategy", "inline-summary", "k", "1"}, []string{
			"bc540898c162d1912d5ffc44dce5898593f18cea306a6ec22b57b8ca1dace2b7",
			"2e58dacc980ae96c954dc58008f851bad04b739aef615e6a40d395377c52a997",
		}},
		{"notes", []string{"strategy", "entity"}, []string{
			"c4c797a349a81c7e32237ba0b11b51f6517f7ca7cb487b40be5a945f10138dba",
			"355427a99396f3a16922eeb31e2b40dc1b5f09654779becd72893b595f91423f",
		}},
		{"embeddings", []string{"strategy", "vector", "embedder", memtest.Embedder}, []string{
			"27e95f842e74f639760de4957d1c3dab754546531cf863fb1be06933611a1a5c",
			"088e270f3db73f97a0b2d9e4c17da03f77d47cea237e96d09a9cbc32c99b7372",
		}},
	} {
		var log keyLog
		models := model.Client{Catalog: memtest.NewProvider(t).Catalog(t), Cache: &log, Index: &recall.Index{}}
		settings := memtest.Settings(append(tc.settings, "summarizer", memtest.Writer)...)
		if _, err := lab.NewReplayer(conversation, nil, models).Replay(t.Context(), settings, model.MayCall, nil); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(log.keys, tc.want) {
			t.Errorf("%s: got %q", tc.kind, log.keys)
		}
	}
	if got := lab.CacheOwner(conversation); got != "file/7a622211eddb9ff65349dc164722b526bb66771a8ef77ebe00a5f9d60625fb19" {
		t.Errorf("a file's entries: got %q", got)
	}
	if got := (formats.Probe{Question: "Who?", Expect: []string{"Miso"}, Evidence: []int{0}}).Key(); got != "521978413da1be32" {
		t.Errorf("a probe: got %q", got)
	}
}
