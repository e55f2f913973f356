package librarycode

import "memplay/memory"

// trimming describes a call of trim_messages.
type trimming struct {
	Limit int
	// ByMessages is true if Limit counts messages and not tokens.
	ByMessages bool
	// SparesTurn is true if only the turns before the current one are trimmed.
	SparesTurn         bool
	CountsInstructions bool
	StartsOnUser       bool
}

func (d *draft) tokenWindow() *trimming {
	s := d.s
	d.differs(s.Evict == memory.EvictMessage, "evict message: whole exchanges leave the window, so that it starts with the user's message.")
	return &trimming{Limit: s.Limit, SparesTurn: true, StartsOnUser: true}
}

// trimByRules returns nil if the rules never cut.
func (d *draft) trimByRules() *trimming {
	s := d.s
	if s.NeverCuts() {
		return nil
	}
	check, cut := memory.CheckAfterTurn, memory.CutAfterResults
	if s.Check == memory.CheckEachRequest {
		check = s.Check
	}
	if s.Cut == memory.CutAtUser || s.Cut == memory.CutAtUserOrLast {
		cut = memory.CutAtUser
	}
	d.noteRules(check, cut)
	d.noteNoTrigger()
	t := &trimming{SparesTurn: check == memory.CheckAfterTurn, StartsOnUser: cut == memory.CutAtUser}
	if s.KeepBy == memory.KeepMessages {
		t.Limit, t.ByMessages = s.Keep.Value, true
	} else {
		t.Limit, t.CountsInstructions = s.ShareOfLimit(), s.LimitInstructions && d.Instructions != ""
	}
	return t
}
