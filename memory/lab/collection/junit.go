package collection

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	if c.Failure != nil {
		s.Failures++
	}
	if c.Error != nil {
		s.Errors++
	}
}

// WriteJUnit writes a test case for each condition and each conversation. A conversation fails only if its faults or losses fail the check,
// so that the report is green whenever the exit code is.
func (c Check) WriteJUnit(w io.Writer) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "memplay check"}}
	for _, condition := range c.Conditions {
		test := junitCase{Class: "memplay.conditions", Name: condition.Name, Output: condition.Finding}
		if !condition.Met {
			test.Failure, test.Output = &junitProblem{Message: condition.Finding}, ""
		} else if condition.Inconclusive {
			test.Skipped = &junitProblem{Message: condition.Finding}
		}
		suite.add(test)
	}
	for position, lost := range c.Losses {
		var lines []string
		for _, loss := range lost {
			lines = append(lines, loss.String())
		}
		faults := c.FaultsIn(position)
		for _, fault := range faults {
			lines = append(lines, fault.String())
		}
		test := junitCase{Class: "memplay.conversations", Name: c.Survey.Listed[position].Name, Output: strings.Join(lines, "\n")}
		if i := slices.IndexFunc(lost, func(l Loss) bool { return l.New || !c.Limits.Meets(c.Result) }); i >= 0 {
			test.Failure, test.Output = &junitProblem{Message: lines[i], Details: test.Output}, ""
		} else if len(faults) > 0 {
			test.Failure, test.Output = &junitProblem{Message: faults[0].String(), Details: test.Output}, ""
		}
		suite.add(test)
	}
	for _, skipped := range c.Survey.Skipped {
		suite.add(junitCase{Class: "memplay.conversations", Name: skipped.Name, Error: &junitProblem{Message: skipped.Problem}})
	}
	report, err := xml.MarshalIndent(junitReport{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(report)+"\n")
	}
	return err
}
