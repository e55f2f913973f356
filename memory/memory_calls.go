package memory

import "slices"

// modelsBeforeReply has a spec for each call that memory may make to build a prompt.
func (m Memory) modelsBeforeReply() (specs []string) {
	if m.Strategy().ByRules && m.Strategy().Summarizes {
		specs = append(specs, m.Settings.Summarizer)
	}
	for _, layer := range m.ActiveLayers() {
		if spec := layer.modelUnder(m.Settings); spec != "" && layer.afterTurn == nil {
			specs = append(specs, spec)
		}
	}
	return specs
}

// modelsAfterReply has a spec for each call that memory may make to take a turn in.
func (m Memory) modelsAfterReply() (specs []string) {
	if m.Strategy().Summarizes {
		specs = append(specs, m.Settings.Summarizer)
	}
	for _, layer := range m.ActiveLayers() {
		if spec := layer.modelUnder(m.Settings); spec != "" && layer.afterTurn != nil {
			specs = append(specs, spec)
		}
	}
	return specs
}

func (l *Layer) modelUnder(s *Settings) string {
	if l.model == nil {
		return ""
	}
	return l.model(s)
}

func countReal(specs []string) (n int) {
	for _, spec := range specs {
		if spec != Builtin {
			n++
		}
	}
	return n
}

// RealCallsPerTurn is the most calls to real models that memory makes in a turn of one request, the reply aside.
func (m Memory) RealCallsPerTurn() int {
	return countReal(m.modelsBeforeReply()) + countReal(m.modelsAfterReply())
}

// Models lists the specs that a turn can call, the one that replies first.
func (m Memory) Models() []string {
	return slices.Compact(slices.Concat([]string{m.Settings.Model}, m.modelsAfterReply(), m.modelsBeforeReply()))
}

// RealCallsToAsk is the most calls to real models that a reply takes, with no update of memory after it.
func (m Memory) RealCallsToAsk() int {
	calls := countReal(m.modelsBeforeReply())
	if m.Settings.Model != Builtin {
		calls += m.Settings.CallsPerReply()
	}
	return calls
}

// AsksFreely reports whether a reply reaches nothing outside the program. An agent's search may.
func (m Memory) AsksFreely() bool { return m.RealCallsToAsk() == 0 && !m.Settings.Agent }

// WrittenByBuiltin reports whether the built-in model writes the summary, or what some layer holds.
func (m Memory) WrittenByBuiltin() bool { return slices.Contains(m.modelsAfterReply(), Builtin) }

// Unread counts the messages that the summary, or some layer, has yet to take in.
func (m Memory) Unread() int {
	unread := m.PendingCount()
	for _, layer := range m.ActiveLayers() {
		if layer.unread != nil {
			unread = max(unread, layer.unread(m))
		}
	}
	return unread
}

// SummarySizeMovesWindow reports whether the rules look at the summary's size, so that no cut is known until the summary before it is.
func (m Memory) SummarySizeMovesWindow() bool {
	return m.Strategy().ByRules && m.Strategy().Summarizes && m.Settings.Trigger.Value > 0
}
