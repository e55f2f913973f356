// Package tokens counts text as tiktoken does, from vocabularies in the binary.
package tokens

import (
	"slices"
	"strings"

	"github.com/pkoukk/tiktoken-go"
)

// Encoding names a tiktoken vocabulary. Its methods panic on a name that is not in Encodings.
type Encoding string

// The embedded vocabularies.
const (
	O200K  Encoding = "o200k_base"
	CL100K Encoding = "cl100k_base"
	P50K   Encoding = "p50k_base"
	R50K   Encoding = "r50k_base"
)

// Encodings lists the embedded vocabularies, newest first.
var Encodings = [...]Encoding{O200K, CL100K, P50K, R50K}

// ForModel returns the vocabulary of an OpenAI model, or of the one that it was fine-tuned from.
// For any other model it returns O200K and false, and counts are then an estimate.
func ForModel(name string) (enc Encoding, known bool) {
	if tuned, isTuned := strings.CutPrefix(name, "ft:"); isTuned {
		name, _, _ = strings.Cut(tuned, ":")
	}
	if enc := Encoding(tiktoken.MODEL_TO_ENCODING[name]); enc.Index() >= 0 {
		return enc, true
	}
	for _, family := range families {
		if name == family.name || strings.HasPrefix(name, family.name+"-") || strings.HasPrefix(name, family.name+".") {
			return family.enc, true
		}
	}
	return O200K, false
}

// The first match wins, so gpt-4.1 stands before gpt-4.
var families = []struct {
	name string
	enc  Encoding
}{
	{"gpt-5", O200K}, {"gpt-4.5", O200K}, {"gpt-4.1", O200K}, {"gpt-4o", O200K}, {"chatgpt-4o", O200K},
	{"o1", O200K}, {"o3", O200K}, {"o4-mini", O200K},
	{"gpt-4", CL100K}, {"gpt-3.5-turbo", CL100K}, {"gpt-35-turbo", CL100K},
}

// Index is the position of e in Encodings, or -1.
func (e Encoding) Index() int { return slices.Index(Encodings[:], e) }

// Load builds the encoder, which otherwise happens on first use.
func (e Encoding) Load() { e.vocabulary() }
