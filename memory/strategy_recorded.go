package memory

// AsRecorded names the strategy that sends what a recorded application sent: the prompts that the watcher saw, or the history
// as a log shows it to have been shortened. It means nothing for other conversations, so it is not among Strategies.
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

// Sent is the prompt of a watched application's latest request. It is nil if that was not seen, and under any other strategy.
func (m Memory) Sent() *SentPrompt {
	if m.Settings == nil || m.Settings.Strategy != AsRecorded {
		return nil
	}
	return m.sent
}

// asSent takes m to the request that t[index] answers, and returns the summary that is new in it, or nil.
// A watched request that was not seen is taken to have held every message.
func (m Memory) asSent(t Transcript, index int) (Memory, *Summary) {
	sent, old := t[index].Sent, m.Summary
	m.Transcript = t[:index]
	if sent == nil && m.sent == nil {
		return m.shortenedBy(t[index].Shortening)
	}
	m.State = State{sent: sent}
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

// shortenedBy takes in what a log says of a request, which may be nil, and returns the summary that is new in it, or nil.
func (m Memory) shortenedBy(s *Shortening) (Memory, *Summary) {
	if s == nil {
		return m, nil
	}
	start, old := m.Transcript.pastResults(min(max(0, s.From), len(m.Transcript))), m.Summary
	m.Bounds = Bounds{SummaryStart: start, PendingStart: start, WindowStart: start}
	if s.Summary+old.Text != "" {
		m.SummaryStart = 0
	}
	if s.Summary == "" {
		return m, nil
	}
	m.Summary = Summary{Text: s.Summary, Previous: old.Text, From: min(old.To, start), To: start, WrittenAt: len(m.Transcript)}
	m.Summary.Call = Call{
		Purpose: ForSummary, Model: Imported,
		InputTokens: m.historyReplacedBy(m.Summary).Parts.Total(), OutputTokens: m.SummaryTokens(),
	}
	return m, new(m.Summary)
}

// historyReplacedBy stands for the call that wrote a logged summary. No log has that call,
// but an agent asks for the summary at the end of the history that it is to replace.
func (m Memory) historyReplacedBy(s Summary) Prompt {
	m.Transcript = m.Transcript[:s.To]
	m.State = State{Bounds: Bounds{PendingStart: s.From, WindowStart: s.From}, Summary: Summary{Text: s.Previous}}
	return m.Preview()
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

// recordedRemarks is about memory as the request for an answer found it.
func (m Memory) recordedRemarks(answer *Message) []string {
	switch {
	case !m.Settings.IsRecorded():
		return nil
	case m.sent != nil:
		return m.sent.Remarks
	case answer.Unseen:
		return []string{"This request was not seen: a later one brought its answer. It is shown and counted as if it had held every message."}
	}
	return nil
}
