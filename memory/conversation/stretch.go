package conversation

// Stretch is some messages of a prompt. From and To never go down from one stretch to the next.
type Stretch struct {
	// The conversation's messages [From, To) are sent as they are, unless Text or Rewrite is set.
	From, To int
	// Text is sent in place of the one message in that range. If the range is empty, it is added.
	Text         *Message
	HoldsSummary bool
	// Rewrite gives the tools' results in the range another form.
	Rewrite *Rewrite
	// Pending is true if the messages are sent only because the summary has yet to take them in.
	Pending bool
}

// IsAdded reports whether the stretch is a text that stands for no message.
func (s Stretch) IsAdded() bool { return s.From == s.To }

// Rewrite is a rule that gives tools' results another form. It is never written to.
type Rewrite struct {
	// Key is the same for rules that give the same forms.
	Key string
	// Apply returns the text that takes the place of a result, or false if the result stays as it is.
	Apply func(result *Message) (text string, applies bool)
	// Clears is true if that text only stands for the result, and false if it is the result in short.
	Clears bool
	// Earlier, which may be nil, is applied first.
	Earlier *Rewrite
}

// After returns the rule that applies r to what another leaves. earlier may be nil.
func (r *Rewrite) After(earlier *Rewrite) *Rewrite {
	if earlier == nil {
		return r
	}
	return &Rewrite{Key: earlier.Key + ", " + r.Key, Apply: r.Apply, Clears: r.Clears, Earlier: earlier}
}

// applyTo returns a result as it is sent, and whether that is cleared. r may be nil.
func (r *Rewrite) applyTo(result *Message) (sent *Message, isCleared bool) {
	if r == nil {
		return result, false
	}
	sent, isCleared = r.Earlier.applyTo(result)
	if text, applies := r.Apply(sent); applies {
		return NewResultMessage(result.CallID, result.ToolName, text), isCleared || r.Clears
	}
	return sent, isCleared
}
