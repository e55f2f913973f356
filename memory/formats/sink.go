package formats

import "errors"

// lazyScenario is a conversation that is read only if it is asked for, so that a fault in one does not keep the others out of reach.
type lazyScenario func() (*Scenario, error)

// sink is where the conversations of some files go.
type sink struct {
	// take is given each conversation in turn, with the name of its file. Its error ends the reading.
	take   func(file string, read lazyScenario) error
	limits Limits
	// file is the one that is being read, and hasOtherFiles is true if it is one of several.
	file          string
	hasOtherFiles bool
	// isInPackedFolder keeps an archive under another name from being unpacked in its turn.
	isInPackedFolder bool
	// isOfPerson is as in turnBuilder.
	isOfPerson bool
	// traces has the calls of every log so far. They are joined at the end, since a conversation may go on in another file.
	traces *traces
}

// stopped carries the error of a sink's take, so that it is not mistaken for a fault in a file.
type stopped struct{ error }

func isStopped(err error) bool {
	_, is := errors.AsType[stopped](err)
	return is
}

// readInto runs read with a new sink, and then joins the calls that it has found. It returns take's error, or else that of read.
func readInto(take func(file string, read lazyScenario) error, limits Limits, read func(sink) error) error {
	out := sink{take: take, limits: limits, traces: &traces{}}
	defer out.traces.scratch.close()
	err := read(out)
	if err == nil {
		err = out.traces.emit(out)
	}
	if stop, is := errors.AsType[stopped](err); is {
		return stop.error
	}
	return err
}

func (out sink) emit(read lazyScenario) error {
	if err := out.take(out.file, read); err != nil {
		return stopped{err}
	}
	return nil
}

// emitFault has a fault stand for one conversation. It passes on nil, and an error that has ended the reading.
func (out sink) emitFault(fault error) error {
	if fault == nil || isStopped(fault) {
		return fault
	}
	return out.emit(func() (*Scenario, error) { return &Scenario{}, fault })
}
