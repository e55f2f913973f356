package model

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"memplay/memory/text/prose"
)

const hidden = "[hidden]"

// secrets are the keys and addresses that one attempt used.
type secrets []string

func (s *secrets) add(values ...string) { *s = append(*s, values...) }

func (s *secrets) addAddress(u *url.URL) {
	password, _ := u.User.Password()
	s.add(u.String(), password, u.User.Username(), u.Host, u.Hostname(), u.Path, u.RawQuery)
}

// awsName is an ARN that holds an account's number. A denial names the caller by one.
var awsName = regexp.MustCompile(`arn:aws[\w-]*:[\w-]+:[\w-]*:\d{12}:\S+`)

// scrub makes a provider's words fit to show and to store.
func (s secrets) scrub(text string) string {
	// The longest goes first, since one secret may hold another.
	for _, secret := range slices.SortedFunc(slices.Values(s), func(a, b string) int { return len(b) - len(a) }) {
		// A placeholder key such as "x", or the path /v1, is no secret and stands in ordinary words.
		if len(secret) > 3 {
			text = strings.ReplaceAll(text, secret, hidden)
		}
	}
	return strings.TrimSuffix(prose.Excerpt(awsName.ReplaceAllString(text, hidden), 300), ".")
}
