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
	// largest is the size of the largest value, or 0 if that has yet to be found.
	largest int
}

type sized[V any] struct {
	value V
	size  int
}

// New returns an empty cache.
func New[K comparable, V any](budget int, sizeOf func(V) int) *Cache[K, V] {
	c := &Cache[K, V]{budget: budget, sizeOf: sizeOf}
	c.values, _ = simplelru.NewLRU(math.MaxInt, c.forget) // fails only on a size below 1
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
	if c.largest > 0 {
		c.largest = max(c.largest, entry.size)
	}
	for c.total > c.budget && c.total-c.largestSize() > c.budget {
		c.values.RemoveOldest()
	}
}

func (c *Cache[K, V]) largestSize() int {
	if c.largest == 0 {
		for _, entry := range c.values.Values() {
			c.largest = max(c.largest, entry.size)
		}
	}
	return c.largest
}

func (c *Cache[K, V]) forget(_ K, gone sized[V]) {
	c.total -= gone.size
	if gone.size == c.largest {
		c.largest = 0
	}
}

// Remove drops a value.
func (c *Cache[K, V]) Remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values.Remove(key)
}
