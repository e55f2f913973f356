package memory

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
)

// DescribeJSON turns an error from encoding/json into an InputError that speaks of JSON, not of Go.
func DescribeJSON(err error) error {
	if _, described := errors.AsType[InputError](err); err == nil || described {
		return err
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return Invalid("the JSON cannot be read: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return WrongJSONType(mismatch.Field, mismatch.Type, mismatch.Value)
}

// WrongJSONType is the InputError for a value of one kind at a path, where a Go type was wanted.
func WrongJSONType(path string, wanted reflect.Type, found string) error {
	subject, want := "the value", "an object"
	if path != "" {
		// The path also has the names of Go's embedded structs.
		subject = `"` + strings.ToLower(path[strings.LastIndex(path, ".")+1:]) + `"`
	}
	switch wanted.Kind() {
	case reflect.String:
		want = "text"
	case reflect.Int:
		want = "a whole number"
	case reflect.Float64:
		want = "a number"
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice:
		want = "a list"
	}
	return Invalid("%s must be %s, not a JSON %s", subject, want, found)
}
