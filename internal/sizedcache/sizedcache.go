// Package sizedcache keeps the values that were used last, up to a total size.
package sizedcache

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache is safe for concurrent use. Its largest value does not count towards the total,
// so that one which is larger than the whole budget neither empties the cache nor is made anew at each use.
type Cache[K comparable, V any] struct {
	budget int
	sizeOf func(V) int

	mu     sync.Mutex
	values *simplelru.LRU[K, sized[V]]
	total  int
}

type sized[V any] struct {
	value V
	size  int
}

// New returns an empty cache.
func New[K comparable, V any](budget int, sizeOf func(V) int) *Cache[K, V] {
	c := &Cache[K, V]{budget: budget, sizeOf: sizeOf}
	c.values, _ = simplelru.NewLRU(math.MaxInt, func(_ K, gone sized[V]) { c.total -= gone.size }) // fails only on a size below 1
	return c
}

// Get returns a value and marks it as used.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, found := c.values.Get(key)
	return entry.value, found
}

// Add puts a value in place of any that has its key.
func (c *Cache[K, V]) Add(key K, value V) {
	entry := sized[V]{value: value, size: c.sizeOf(value)}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values.Remove(key)
	c.values.Add(key, entry)
	c.total += entry.size
	for c.total > c.budget && c.total-c.largest() > c.budget {
		c.values.RemoveOldest()
	}
}

func (c *Cache[K, V]) largest() (size int) {
	for _, entry := range c.values.Values() {
		size = max(size, entry.size)
	}
	return size
}

// Remove drops a value.
func (c *Cache[K, V]) Remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values.Remove(key)
}
