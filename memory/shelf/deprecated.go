// Package shelf has the first release's names for the JSON documents that belong to no chat.
//
// Deprecated: It stays only for programs that were written against that release.
package shelf

import (
	"context"

	"memplay/internal/documents"
)

// Shelf keeps documents by key.
type Shelf interface{ documents.Store }

// Doc is the place of one document. One that was never written reads as the zero value.
type Doc[T any] struct {
	Shelf Shelf
	Key   string
}

// Read returns the document.
func (d Doc[T]) Read(ctx context.Context) (T, error) {
	return documents.Doc[T]{Store: d.Shelf, Key: d.Key}.Read(ctx)
}

// Revise changes the document as one step, unless edit fails, and returns it.
func (d Doc[T]) Revise(ctx context.Context, edit func(*T) error) (document T, err error) {
	return documents.Doc[T]{Store: d.Shelf, Key: d.Key}.Revise(ctx, edit)
}
