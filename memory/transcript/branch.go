package transcript

import (
	"encoding/json"
	"slices"
)

// links place a message in a conversation that branches.
type links struct {
	id string
	// parent is nil in a file without branches, where each message follows the one before.
	parent *string
	// empty marks a node that only holds the tree together.
	empty bool
	time  float64
}

// addBranch adds the messages that lead to leaf or, if there is no such message, to the newest.
func (b *turnBuilder) addBranch(
	items []item,
	leaf string,
	linksOf func(item) (links, error),
	read func(json.RawMessage) (message, error),
) error {
	nodes, position, newest := make([]links, len(items)), map[string]int{}, 0
	for i, it := range items {
		node, err := linksOf(it)
		if err != nil {
			return it.fault(err)
		}
		nodes[i], position[node.id] = node, i
		if !node.empty && node.time >= nodes[newest].time {
			newest = i
		}
	}
	delete(position, "")
	at, found := position[leaf]
	if !found {
		at = newest
	}

	var path []item
	taken := make([]bool, len(items))
	for more := len(items) > 0; more && !taken[at]; { // a cycle ends where it closes
		path = append(path, items[at])
		taken[at] = true
		if parent := nodes[at].parent; parent == nil {
			at, more = at-1, at > 0
		} else {
			at, more = position[*parent]
		}
	}
	for i, node := range nodes {
		if !taken[i] && !node.empty {
			b.omit(otherBranch)
		}
	}
	slices.Reverse(path)
	return b.addAll(path, read)
}
