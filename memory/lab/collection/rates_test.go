package collection

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// skewedTraffic is like real traffic in that a few conversations cost many times the rest.
func skewedTraffic(random *rand.Rand, conversations int) (all []Figures) {
	for range conversations {
		size := math.Exp(0.8 * random.NormFloat64())
		input := int(50_000 * size)
		all = append(all, Figures{
			Cost: 0.1 * size, Requests: 1 + int(10*size), Input: input, Cached: int(float64(input) * (0.6 + 0.3*random.Float64())),
			Solved: new(random.Float64() < 0.6),
		})
	}
	return all
}

// alarmsIn counts the random halvings that fail, if the second half's costs are multiplied by a factor.
func alarmsIn(halvings, conversations int, factor float64) (alarms int) {
	random := rand.New(rand.NewPCG(1, 2))
	all := skewedTraffic(random, conversations)
	for range halvings {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		later := slices.Clone(all[conversations/2:])
		for i := range later {
			later[i].Cost *= factor
		}
		if slices.ContainsFunc(CompareRates(all[:conversations/2], later), func(r Rate) bool { return r.IsWorse(5) }) {
			alarms++
		}
	}
	return alarms
}

func TestRatesSeldomFailByChance(t *testing.T) {
	for _, conversations := range []int{6, 20, 100, 1000} {
		if alarms := alarmsIn(200, conversations, 1); alarms > 200/20 {
			t.Errorf("%d of 200 halvings of %d conversations failed", alarms, conversations)
		}
	}
}

func TestRatesFailWhenEnoughConversationsAreHalfAsDearAgain(t *testing.T) {
	if alarms := alarmsIn(20, 1000, 1.5); alarms < 20 {
		t.Errorf("only %d of 20 halvings failed", alarms)
	}
}
