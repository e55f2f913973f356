// Package facts draws where a memory holds its facts, for the playground, Compare and Tune.
package facts
