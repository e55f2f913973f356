package sizedcache_test

import (
	"testing"

	"memplay/memory/formats/sizedcache"
)

func TestTheOldestGoWhenAllButTheLargestAreOverTheBudget(t *testing.T) {
	c := sizedcache.New[string](10, func(size int) int { return size })
	c.Add("a", 4)
	c.Add("b", 4)
	c.Add("huge", 100)
	c.Add("b", 5)
	c.Get("a")
	c.Get("huge")
	c.Add("c", 3)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "huge": true} {
		if _, kept := c.Get(key); kept != want {
			t.Errorf("%s is kept: %v", key, kept)
		}
	}
}
