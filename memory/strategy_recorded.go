package memory

// AsRecorded names the strategy that sends what a watched application sent. It suits only such a conversation,
// so it is not among Strategies, and Validate refuses it.
const AsRecorded = "recorded"

var recorded = Strategy{
	Name:        AsRecorded,
	Label:       "As recorded",
	Explanation: "Shows the prompts that your application really sent. Choose another strategy to see what that would have sent.",
	reason:      func(Memory) string { return "The application chose what to send" },
}

// IsRecorded reports whether the strategy is AsRecorded.
func (s Settings) IsRecorded() bool { return s.Strategy == AsRecorded }

// Recorded returns s with the strategy AsRecorded, and with nothing that would change a prompt.
func (s Settings) Recorded() Settings {
	s = s.WithoutPreset().WithoutLayers()
	s.Strategy, s.Format, s.Clear, s.ResetEvery, s.Agent = AsRecorded, FormatChat, ClearOff, 0, false
	return s
}

// WithoutRecording returns settings that suit any conversation: full history takes the place of AsRecorded.
func (s Settings) WithoutRecording() Settings {
	if s.IsRecorded() {
		s.Strategy = buffer.Name
	}
	return s
}

// ChangeWatched is Change for a watched conversation, whose strategy may be AsRecorded too.
func (s *Settings) ChangeWatched(given Given) error {
	if strategy, _ := given("strategy"); strategy != AsRecorded {
		return s.Change(given)
	}
	err := s.Change(func(name string) (string, bool) {
		text, named := given(name)
		return text, named && name != "strategy"
	})
	*s = s.Recorded()
	return err
}

// Sent is the prompt of the application's latest request. It is nil if that was not seen, and under any other strategy.
func (m Memory) Sent() *SentPrompt {
	if m.Settings == nil || m.Settings.Strategy != AsRecorded {
		return nil
	}
	return m.sent
}

// asSent takes m to the request that t[index] answers, and returns the summary that is new in it, or nil.
// A request that was not seen is taken to have held every message.
func (m Memory) asSent(t Transcript, index int) (Memory, *Summary) {
	sent, old := t[index].Sent, m.Summary
	m.Transcript, m.State = t[:index], State{sent: sent}
	if sent == nil {
		return m, nil
	}
	start := sent.Start()
	m.Bounds = Bounds{SummaryStart: start, PendingStart: start, WindowStart: start}
	if sent.Summary == "" {
		return m, nil
	}
	m.SummaryStart, m.Summary = 0, old
	if sent.SummaryCall == nil {
		m.Summary.Text = sent.Summary
		return m, nil
	}
	call := sent.SummaryCall.Call(ForSummary, m.Settings)
	m.Summary = Summary{Text: sent.Summary, Previous: old.Text, From: min(old.To, start), To: start, WrittenAt: index, Call: call}
	return m, new(m.Summary)
}

// Place is that of Bounds, except that an application may leave out any message, and not only the oldest.
func (m Memory) Place(index int) Place {
	switch sent := m.Sent(); {
	case sent == nil || index >= sent.At || sent.messageAt(m.Transcript, index) != nil:
		return m.Bounds.Place(index)
	case sent.Summary != "":
		return Summarized
	}
	return Forgotten
}

// recordedRemarks is about memory as a request found it.
func (m Memory) recordedRemarks() []string {
	switch {
	case m.Settings.Strategy != AsRecorded:
		return nil
	case m.sent == nil:
		return []string{"This request was not seen: a later one brought its answer. It is shown and counted as if it had held every message."}
	}
	return m.sent.Remarks
}
