package formats

import (
	"errors"
	"fmt"

	"memplay/memory"
	"memplay/memory/text/prose"
)

// Choice is the error for a file that holds several conversations, when none was named.
type Choice struct {
	Total int
	// Listed describes them in order, up to mostListed.
	Listed []Listing
}

const mostListed = 5000

// Listing describes one conversation of a file.
type Listing struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Turns  int    `json:"turns"`
	// Date is the day on which it began, if the file says.
	Date string `json:"date,omitempty"`
	// Problem says why it cannot be imported, or is empty.
	Problem string `json:"problem,omitempty"`
}

func (c *Choice) Error() string { return c.Unwrap().Error() }

// Unwrap makes a Choice bad input to a caller that cannot offer one.
func (c *Choice) Unwrap() error {
	return memory.Invalid("the file holds %s; choose one by its number", prose.Count(c.Total, "conversation"))
}

func errNoConversation() error {
	return memory.InputError(`no conversation was found; JSON needs "messages": a list of {"role", "content"}, text needs lines that ` +
		`start with "User:" and "Assistant:", and CSV needs the columns role and content. These formats are read: ` + formatNames())
}

// errPicked ends the reading once the wanted conversation has been found.
var errPicked = errors.New("picked")

// picker keeps the wanted conversation or, if none is, the first that is not empty and a list of them all.
type picker struct {
	wanted int
	choice Choice
	picked *Scenario
	fault  error
	// shells counts the conversations in which nothing is said.
	shells int
	// unread has a notice for each file of a packed folder that cannot be read.
	unread []string
}

// offer takes the name of a file in a packed folder, which is otherwise empty.
func (p *picker) offer(file string, read lazyScenario) error {
	if file != "" {
		read = read.namedAfter(file)
	}
	p.choice.Total++
	switch n := p.choice.Total; {
	case n == p.wanted:
		p.picked, p.fault = read()
		if p.fault != nil && n > 1 {
			p.fault = fmt.Errorf("conversation %d: %w", n, p.fault)
		}
		return errPicked
	case p.wanted == 0 && n <= mostListed:
		s, err := read()
		if p.shells+len(p.unread) == n-1 {
			p.picked, p.fault = s, err
		}
		if errors.Is(err, ErrEmpty) {
			p.shells++
		} else if err != nil && file != "" {
			p.unread = append(p.unread, "Skipped "+err.Error())
		}
		p.choice.Listed = append(p.choice.Listed, listing(n, s, err))
	}
	return nil
}

func (read lazyScenario) namedAfter(file string) lazyScenario {
	return func() (*Scenario, error) {
		s, err := read()
		s.NameAfter(file)
		if err != nil {
			err = fmt.Errorf("%s: %w", file, err)
		}
		return s, err
	}
}

func listing(number int, s *Scenario, fault error) Listing {
	l := Listing{Number: number, Title: s.ShortTitle(), Turns: s.Transcript.Turns(), Date: s.started.day()}
	if fault != nil {
		l.Problem = fault.Error()
	}
	return l
}

func (p *picker) result() (*Scenario, error) {
	switch total := p.choice.Total; {
	case total == 0:
		return nil, errNoConversation()
	case p.wanted < 0 || p.wanted > total:
		return nil, errNoSuchConversation(p.wanted, total)
	case p.wanted == 0 && total-p.shells-len(p.unread) > 1:
		return nil, &p.choice
	case p.fault != nil:
		return nil, p.fault
	case p.shells > 0:
		p.picked.Notices = append(p.picked.Notices, "Skipped "+prose.Count(p.shells, "conversation")+" with no messages.")
	}
	p.picked.Notices = append(p.picked.Notices, p.unread...)
	return p.picked, nil
}

func errNoSuchConversation(wanted, held int) error {
	return memory.Invalid("there is no conversation %d; the file holds %s, counted from 1", wanted, prose.Count(held, "conversation"))
}
