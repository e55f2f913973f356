package memory

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// InputError is a refusal of something that the user gave. Its text is fit to show them.
type InputError string

func (e InputError) Error() string { return string(e) }

// Invalid formats an InputError.
func Invalid(format string, args ...any) error { return InputError(fmt.Sprintf(format, args...)) }

// LimitError refuses something that is over a stated limit, which its text names. It is also an InputError.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func (e LimitError) Unwrap() error { return InputError(e) }

// ErrOverBudget is what a model's error matches if a budget refused the call, or cut it short.
const ErrOverBudget = ModelError("the token budget has run out")

// MaxText is the most bytes that a message or a text setting may hold.
const MaxText = 256 << 10

// MaxToolText is the most bytes that are kept of a tool's arguments or result. No model's context holds so much.
const MaxToolText = 8 << 20

// ErrTooLarge refuses text above MaxText.
const ErrTooLarge = InputError("the text is over the limit of 256 KB (262,144 bytes); shorten it or send it in parts")

// CheckText refuses text that is too large or is not UTF-8.
func CheckText(text string) error {
	if len(text) > MaxText {
		return ErrTooLarge
	}
	if !utf8.ValidString(text) {
		return InputError("the text is not valid UTF-8")
	}
	return nil
}

// CheckInput refuses a message that cannot be sent.
func CheckInput(text string) error {
	if strings.TrimSpace(text) == "" {
		return InputError("the message is empty; type something to send")
	}
	return CheckText(text)
}
