package playground

import (
	"strings"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/ui"
)

func chargeName(c chat.Charge) string {
	switch name := policy.PurposeLabel(c.Purpose); {
	case c.Stopped() || c.Interrupted:
		return name + ", stopped"
	case c.Occasion == chat.Begun:
		return name + ", no answer recorded"
	case c.Repeated:
		return name + ", failed and retried"
	case c.Failure != "":
		return name + ", failed"
	case c.Occasion != chat.InTurn && c.Purpose != memory.ForTest:
		return name + ", " + string(c.Occasion)
	case c.RequestNumber > 0:
		return "Request " + prose.Number(c.RequestNumber)
	default:
		return name
	}
}

func providerCount(c memory.Call) string {
	if c.Usage == (conversation.Usage{}) {
		return "–"
	}
	return prose.Number(c.Usage.InputTokens) + " + " + prose.Number(c.Usage.OutputTokens)
}

// usageShares lists the parts of a provider's count that have prices or meanings of their own.
func usageShares(u conversation.Usage) (shares []string) {
	add := func(tokens int, label string) {
		if tokens > 0 {
			shares = append(shares, prose.Number(tokens)+" "+label)
		}
	}
	add(u.CachedTokens, "cached")
	add(u.WrittenTokens, "written to cache")
	add(u.ReasoningTokens, "reasoning")
	return shares
}

func providerCountInFull(c memory.Call) string {
	if shares := usageShares(c.Usage); shares != nil {
		return providerCount(c) + " (" + strings.Join(shares, ", ") + ")"
	}
	return providerCount(c)
}

// pricedBill is a chat's bill at some prices.
type pricedBill struct {
	prices cost.Prices
	// priced leaves out the models that are unpriced.
	priced   cost.Bill
	unpriced []string
	// byOurCount is how many calls have a cost and no count from their provider, of paidCalls.
	byOurCount, paidCalls int
}

func spendingOn(charges []chat.Charge, prices cost.Prices) pricedBill {
	bill := chat.BillOf(charges)
	s := pricedBill{prices: prices, unpriced: prices.Unpriced(bill), priced: bill.Where(func(item cost.Item) bool { return prices.Has(item.Model) })}
	for _, charge := range charges {
		if amount, known := s.costOf(charge); known && amount > 0 {
			s.paidCalls++
			if charge.Usage == (conversation.Usage{}) {
				s.byOurCount++
			}
		}
	}
	return s
}

func (s pricedBill) costOf(c chat.Charge) (amount float64, known bool) {
	return s.prices.Cost(chat.BillOf([]chat.Charge{c})), c.Spent() && s.prices.Has(c.Model)
}

func (s pricedBill) note() string {
	note := "by the providers' own counts"
	switch s.byOurCount {
	case 0:
	case s.paidCalls:
		note = "by our count, which leaves out reasoning"
	default:
		note += ", or for " + prose.Count(s.byOurCount, "call") + " by ours, which leaves out reasoning"
	}
	if len(s.unpriced) > 0 {
		note += ". It leaves out " + prose.List(s.unpriced) + ", for want of a price"
	}
	return note + "."
}

func (s pricedBill) cell(c chat.Charge) string {
	if amount, known := s.costOf(c); known {
		return cost.Money(amount)
	}
	return "–"
}

func callTime(c memory.Call) string {
	switch {
	case c.Cached:
		return "cached"
	case c.Recorded():
		return "–"
	}
	if c.Took == 0 {
		return "–"
	}
	return ui.Duration(c.Took)
}

const callsPerPage = 200

// billPage returns the range of the bill that ends at end, or at its last call if end is out of range.
func billPage(calls, end int) (from, to int) {
	if end <= 0 || end > calls {
		end = calls
	}
	return max(0, end-callsPerPage), end
}

// previewScope says which messages a previewed call takes in.
func previewScope(m memory.Memory) string {
	switch to := m.NextSummaryEnd(); {
	case to == m.PendingStart:
		return "No message is waiting to leave the window, so the next summary depends on your next turn. Its lines will go into this request."
	case m.PendingCount() > 0:
		return "What the summary becomes when it takes in the pending " + ui.MessageRange(m.PendingStart, to) + "."
	default:
		return "What the summary would become if " + ui.MessageRange(m.PendingStart, to) + ", next in line, left the window now."
	}
}

// previewPrice is the price tag of the call that would write a summary.
func (p Playground) previewPrice(c chat.Charge) string {
	s := p.Chat.Memory.Settings
	return ui.PriceTag(p.Prices, model.OneCall(s.Summarizer, s.OneMessage(c.Request()), s.SummaryLimit))
}
