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
	subject, want := "the value", "an object"
	if mismatch.Field != "" {
		// The path also has the names of Go's embedded structs.
		subject = `"` + strings.ToLower(mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]) + `"`
	}
	switch mismatch.Type.Kind() {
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
	return Invalid("%s must be %s, not a JSON %s", subject, want, mismatch.Value)
}
