package builtin

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

const number = `\d+(?:,\d{3})*(?:\.\d+)?`

var (
	expression = regexp.MustCompile(
		`(?i)[-(]*` + number +
			`(?:[ )]*(?:[-+*/×÷x]|plus|minus|times|multiplied by|divided by|% of|percent of)[ (]*-?` + number + `)+\)*`,
	)
	literal = regexp.MustCompile(number)
	// Dates and phone numbers look like sums, so nothing else of substance may stand in the sentence.
	aroundSum = regexp.MustCompile(
		`(?i)^(?:\W|\b(?:and|so|now|ok|please|what|s|is|are|does|do|how|much|can|could|you|tell|me|` +
			`calculate|compute|work|out|equals?|make)\b)*$`,
	)
	numberWithDashes = regexp.MustCompile(`^(?:[\d-]+|\d+/\d+/\d+)\.?$`)
	operators        = strings.NewReplacer("plus", "+", "minus", "-", "times", "*", "multiplied by", "*", "divided by", "/",
		"% of", "/100*", "percent of", "/100*", "×", "*", "x", "*", "÷", "/", "-", " - ")
)

// arithmetic works out a sentence such as "What is 12 times (3 + 4)?".
func arithmetic(s *sentence) (string, bool) {
	sum := expression.FindString(s.tidy)
	rest := strings.Replace(s.tidy, sum, "", 1)
	if sum == "" || !aroundSum.MatchString(rest) || (!s.asks && numberWithDashes.MatchString(s.tidy)) {
		return "", false
	}
	// As decimals, 7/2 is 3.5 and 010 is ten.
	source := literal.ReplaceAllStringFunc(strings.ToLower(sum), func(n string) string { return strings.ReplaceAll(n, ",", "") + "e0" })
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, operators.Replace(source))
	if err != nil {
		return sum + " has no value that I can work out.", true
	}
	value, _ := constant.Float64Val(result.Value)
	return sum + " = " + strconv.FormatFloat(value, 'g', 15, 64), true
}
