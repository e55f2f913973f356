package formats

import (
	"cmp"

	json "github.com/go-json-experiment/json/v1"
)

var tauBench = Format{
	Name:   "tau-bench",
	Source: "A file of its results or `historical_trajectories`",
	Kept:   "Each run's `traj`, and its `reward` as `solved`. The user's script is left out, and the tools' schemas are not in the file",
	holds:  func(o object) bool { return o.has("traj") }, read: single(readTauBench),
}

func readTauBench(o object, b *turnBuilder) error {
	var run struct {
		Task  looseText `json:"task_id"`
		Trial looseText
		Traj  []json.RawMessage
		extras
	}
	if err := decodeInto(o.item, &run); err != nil {
		return err
	}
	b.title, b.extras = "Task "+string(run.Task)+", trial "+string(cmp.Or(run.Trial, "0")), run.extras
	return b.addAll(o.itemsOf("traj", run.Traj), listedMessage)
}
