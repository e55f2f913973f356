// Package documents keeps small JSON documents that belong to no chat. Their types are part of the stored format.
package documents

import (
	"context"
	"encoding/json"
)

// Store keeps documents by key.
type Store interface {
	// Document returns nil if there is none under the key.
	Document(ctx context.Context, key string) ([]byte, error)
	// Revise atomically replaces a document with the result of edit, which gets nil if there is none yet. It may call edit more than
	// once.
	Revise(ctx context.Context, key string, edit func(old []byte) ([]byte, error)) error
}

// Doc reads and writes the document under one key. A document that was never written reads as the zero value.
type Doc[T any] struct {
	Store Store
	Key   string
}

// Read returns the document.
func (d Doc[T]) Read(ctx context.Context) (T, error) { return parse[T](d.Store.Document(ctx, d.Key)) }

// Revise changes the document as one step, unless edit fails, and returns it.
func (d Doc[T]) Revise(ctx context.Context, edit func(*T) error) (document T, err error) {
	err = d.Store.Revise(ctx, d.Key, func(old []byte) (_ []byte, err error) {
		if document, err = parse[T](old, nil); err == nil {
			err = edit(&document)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(document)
	})
	return document, err
}

func parse[T any](data []byte, err error) (document T, _ error) {
	if err == nil && data != nil {
		err = json.Unmarshal(data, &document)
	}
	return document, err
}
