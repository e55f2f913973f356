// Package memo remembers the results of pure functions of text.
package memo

import (
	"math"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryCost stands for what an entry takes besides its text.
const entryCost = 128

// Func returns f with its latest results remembered, for texts of up to budget bytes in all.
func Func[V any](budget int, f func(string) V) func(string) V {
	var (
		mu   sync.Mutex
		held int
	)
	// The size is only refused below 1; the budget is what bounds the cache.
	results, _ := simplelru.NewLRU(math.MaxInt, func(text string, _ V) { held -= len(text) + entryCost })

	return func(text string) V {
		mu.Lock()
		result, ok := results.Get(text)
		mu.Unlock()
		if ok {
			return result
		}
		text = strings.Clone(text) // a substring would keep its whole source alive
		result = f(text)

		mu.Lock()
		defer mu.Unlock()
		if !results.Contains(text) {
			held += len(text) + entryCost
			results.Add(text, result)
		}
		for held > budget {
			results.RemoveOldest()
		}
		return result
	}
}
