package lab

import (
	"sync"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/text/tokens"
)

// calibrations lets the replays of one conversation share the work of calibrating it.
type calibrations struct {
	mu    sync.Mutex
	known map[calibrationKey]*cost.Calibration
}

type calibrationKey struct {
	encoding tokens.Encoding
	model    string
	// instructions and schemas stand in for any that the recording lacks.
	instructions, schemas string
}

// calibration takes resolved settings.
func (r *Replayer) calibration(s *memory.Settings) *cost.Calibration {
	key := calibrationKey{encoding: s.Encoding, model: s.PricedAs(s.Model), instructions: s.Instructions, schemas: s.ToolSchemas}
	if key.model == memory.Builtin {
		key.model = r.DefaultModel
	}
	c := r.calibrations
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known[key] == nil {
		c.known[key] = cost.Calibrate(r.Recording, s, key.model)
	}
	return c.known[key]
}
