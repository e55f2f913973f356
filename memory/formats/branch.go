package formats

import (
	"bytes"
	"cmp"
	"slices"

	json "github.com/go-json-experiment/json/v1"
)

// links place a message in a conversation that branches.
type links struct {
	id string
	// parent is nil in a file without branches, where each message follows the one before.
	parent *string
	// empty marks a node that only holds the tree together.
	empty bool
	time  moment
}

// messageReader reads one message of some format.
type messageReader func(json.RawMessage) (message, error)

// addBranch adds the messages that lead to leaf or, if there is no such message, to the newest.
func (b *turnBuilder) addBranch(items []item, leaf string, linksOf func(item) (links, error), read messageReader) error {
	nodes, err := linksIn(items, linksOf)
	if err != nil {
		return err
	}
	return b.addAll(takeBranch(b, items, nodes, branchTo(leaf, nodes)), read)
}

// linksIn also gives each item its time.
func linksIn(items []item, linksOf func(item) (links, error)) (nodes []links, err error) {
	nodes = make([]links, len(items))
	for i, it := range items {
		if nodes[i], err = linksOf(it); err != nil {
			return nil, it.fault(err)
		}
		items[i].time = nodes[i].time
	}
	return nodes, nil
}

// takeBranch returns the items at some indexes, and counts the other messages as left out.
func takeBranch[T any](b *turnBuilder, items []T, nodes []links, path []int) (taken []T) {
	isTaken := make([]bool, len(items))
	for _, i := range path {
		taken = append(taken, items[i])
		isTaken[i] = true
	}
	for i, node := range nodes {
		if !isTaken[i] && !node.empty {
			b.omit(otherBranch)
		}
	}
	return taken
}

// branchTo returns the indexes of the nodes from the root to a leaf.
func branchTo(leaf string, nodes []links) (path []int) {
	position := map[string]int{}
	for i, node := range nodes {
		position[node.id] = i
	}
	delete(position, "")
	at, found := position[leaf]
	if !found {
		at = newestLeaf(nodes)
	}
	taken := make([]bool, len(nodes))
	for more := len(nodes) > 0; more && !taken[at]; { // a cycle ends where it closes
		path = append(path, at)
		taken[at] = true
		if parent := nodes[at].parent; parent == nil {
			at, more = at-1, at > 0
		} else {
			at, more = position[*parent]
		}
	}
	slices.Reverse(path)
	return path
}

// newestLeaf prefers a message that has no answer, because some programs give a reply an earlier time than its question.
// Of two as new, it takes the later in the file.
func newestLeaf(nodes []links) int {
	answered := map[string]bool{}
	for _, node := range nodes {
		if node.parent != nil && !node.empty {
			answered[*node.parent] = true
		}
	}
	delete(answered, "")
	rank := func(node links) int {
		switch {
		case node.empty:
			return 0
		case answered[node.id]:
			return 1
		}
		return 2
	}
	newest := 0
	for i, node := range nodes {
		if cmp.Or(rank(node)-rank(nodes[newest]), cmp.Compare(node.time, nodes[newest].time)) >= 0 {
			newest = i
		}
	}
	return newest
}

// listedLinks reads the links of a message in a flat list, under any of the names that programs give them.
func listedLinks(it item) (links, error) {
	var m struct {
		ID, MessageID, UUID                   looseText
		SnakeID                               looseText `json:"message_id"`
		ParentID, ParentMessageID, ParentUUID looseText
		Parent                                looseText
		SnakeParent                           looseText `json:"parent_id"`
		SnakeParentMessage                    looseText `json:"parent_message_id"`
		CreatedAt, Timestamp                  moment
		SnakeTime                             moment `json:"created_at"`
	}
	_ = json.Unmarshal(it.raw, &m) // what is no object has no links, and reading it as a message says so
	parent := string(cmp.Or(m.ParentID, m.ParentMessageID, m.ParentUUID, m.Parent, m.SnakeParent, m.SnakeParentMessage))
	id := string(cmp.Or(m.MessageID, m.SnakeID, m.UUID, m.ID))
	return links{id: id, parent: &parent, time: cmp.Or(m.CreatedAt, m.Timestamp, m.SnakeTime)}, nil
}

// addLinked adds a flat list. If its messages name each other as parents, it adds only one branch.
func (b *turnBuilder) addLinked(items []item, leaf string, read messageReader) error {
	if !slices.ContainsFunc(items, namesParent) {
		return b.addAll(items, read)
	}
	nodes, _ := linksIn(items, listedLinks)
	ids := map[string]bool{}
	for _, node := range nodes {
		ids[node.id] = node.id != ""
	}
	if !slices.ContainsFunc(nodes, func(node links) bool { return ids[*node.parent] }) {
		return b.addAll(items, read)
	}
	for i, it := range items {
		// A message with no word on its parent, as a system message may be, follows the one before it.
		// So does a root that comes after such a message.
		if !namesParent(it) || i > 0 && *nodes[i].parent == "" && !namesParent(items[i-1]) {
			nodes[i].parent = nil
		}
	}
	return b.addAll(takeBranch(b, items, nodes, branchTo(leaf, nodes)), read)
}

func namesParent(it item) bool { return bytes.Contains(it.raw, []byte(`"parent`)) }
