package prose

import "testing"

func TestPhrasesMatchOnWordBoundaries(t *testing.T) {
	for _, tc := range []struct {
		text, phrase string
		want         bool
	}{
		{"I land on 14\n  MAY.", "14 May", true},
		{"Room 114 may be free", "14 May", false},
		{"Tomorrow, then Tom's turn", "tom", true},
		{"Tomorrow", "Tom", false},
		{"It costs 1,900", "900", false},
		{"It costs 900.50", "900", false},
		{"It costs $900.", "900", true},
		{"It costs US$900", "$900", true},
		{"我住在北京附近", "北京", true},
		{"STRASSE and cafe\u0301", "straße and café", true},
		{"I don’t", "don't", true},
	} {
		if got := ContainsPhrase(Fold(tc.text), Fold(tc.phrase)); got != tc.want {
			t.Errorf("%q in %q: got %v", tc.phrase, tc.text, got)
		}
	}
}
