// Package memo remembers the results of pure functions of text.
package memo

import (
	"strings"
	"sync"
)

// entryCost stands for what an entry takes besides its text.
const entryCost = 128

// Func returns f with its latest results remembered, for texts of up to budget bytes in all.
// They are kept in two generations, so that a hit writes nothing and readers never wait for each other.
func Func[V any](budget int, f func(string) V) func(string) V {
	var (
		mu         sync.RWMutex
		young, old map[string]V
		held       int
	)
	return func(text string) V {
		mu.RLock()
		result, isYoung := young[text]
		isOld := false
		if !isYoung {
			result, isOld = old[text]
		}
		mu.RUnlock()
		if isYoung {
			return result
		}
		text = strings.Clone(text) // a substring would keep its whole source alive
		if !isOld {
			result = f(text)
		}

		mu.Lock()
		defer mu.Unlock()
		held += len(text) + entryCost
		if young == nil || held > budget/2 {
			old = young
			young = map[string]V{}
			held = len(text) + entryCost
		}
		young[text] = result
		return result
	}
}
