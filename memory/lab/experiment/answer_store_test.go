package experiment

import (
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// If this key changes, users lose the answers that they paid for. A failure is mended in the code and never in the test.
func TestTheKeyOfAnAnswerIsPinned(t *testing.T) {
	m := policy.New(memtest.Settings("strategy", "buffer", "model", memtest.Talker))
	m.Transcript = memtest.Transcript("My cat is called Miso.", "A good name.")
	const want = "ada0163679acc3d0d7bf336eb7ef3f0777b392e244d77bdb0824369c3e0e19ca"
	if got := answerKey(m, "What is my cat called?"); got != want {
		t.Errorf("got %s", got)
	}
}
