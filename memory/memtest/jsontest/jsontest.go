// Package jsontest compares what a release wrote with what is written today, for tests.
package jsontest

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Differences lists the values of released that today lacks or has changed. New fields are allowed, and times may differ.
func Differences(released, today []byte) []string { return differences("", released, today) }

func differences(path string, released, today json.RawMessage) (found []string) {
	var oldFields, newFields map[string]json.RawMessage
	var oldItems, newItems []json.RawMessage
	switch {
	case json.Unmarshal(released, &oldFields) == nil && json.Unmarshal(today, &newFields) == nil && oldFields != nil:
		delete(oldFields, "milliseconds")
		for name, value := range oldFields {
			found = append(found, differences(path+"."+name, value, newFields[name])...)
		}
	case json.Unmarshal(released, &oldItems) == nil && json.Unmarshal(today, &newItems) == nil && len(oldItems) == len(newItems):
		for i := range oldItems {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), oldItems[i], newItems[i])...)
		}
	case !bytes.Equal(released, today):
		found = append(found, fmt.Sprintf("%s was %.200s and is %.200s", path, released, today))
	}
	return found
}
