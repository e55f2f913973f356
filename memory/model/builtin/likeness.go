package builtin

import (
	"slices"
	"strings"

	"memplay/memory/policy/saved"
	"memplay/memory/text/english"
)

// topics are the words that say what the claim is about, and not what it says of that.
func (c claim) topics() []term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t term) bool {
		return t.value && !t.isName || isVague(t.stem) || date.MatchString(t.stem)
	})
}

func isVague(stem string) bool {
	return english.Light.Has(stem) || english.SmallTalk.Has(stem) || english.General.Has(stem) || english.IsKind(stem, "opinion") || isWordOfChange(stem)
}

// anyPair reports whether some stem of each list fits.
func anyPair(ours, theirs []term, fit func(a, b string) bool) bool {
	return slices.ContainsFunc(ours, func(a term) bool {
		return slices.ContainsFunc(theirs, func(b term) bool { return fit(a.stem, b.stem) })
	})
}

// sharesTopic also accepts a synonym, or a kind of the topic.
func (c claim) sharesTopic(other claim) bool {
	return anyPair(c.about, other.about, func(a, b string) bool {
		return max(english.RelativesOf(a)[b], english.RelativesOf(b)[a]) >= english.SameOrKind
	})
}

func (c claim) isOnRelatedTopic(other claim) bool {
	return anyPair(c.about, other.about, func(a, b string) bool { return english.RelativesOf(a)[b] >= english.SameTopic })
}

// sharesWordOrItsStart is for what sharesTopic passes over: a word as light as "send", and "quilting" beside "quilters".
func (c claim) sharesWordOrItsStart(other claim) bool {
	return anyPair(c.terms, other.terms, func(a, b string) bool {
		if a == b {
			return english.Light.Has(a) || english.General.Has(a)
		}
		return english.Resemblance(a, b) != english.Unrelated
	})
}

func (c claim) sharesName(other claim) bool {
	return slices.ContainsFunc(c.values, func(v value) bool { return v.isName() && other.has(v) })
}

func (c claim) has(v value) bool {
	return slices.ContainsFunc(c.values, func(own value) bool { return own.key == v.key })
}

func (c claim) isEndedBy(other claim) bool {
	return other.cues.ofEnd && !other.asks && c.sharesTopic(other)
}

// hasValueUnlike reports whether the claim has a word of substance that the other lacks.
func (c claim) hasValueUnlike(other claim) bool {
	return strings.Contains(c.text, saved.Removed) || slices.ContainsFunc(c.terms, func(t term) bool {
		isShared := slices.ContainsFunc(other.terms, func(theirs term) bool { return theirs.stem == t.stem })
		return !isShared && !isWordOfChange(t.stem) && (t.isParticular() || !english.Light.Has(t.stem) && !english.Personal.Has(t.stem))
	})
}
