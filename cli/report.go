package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"memplay/memory"
	"memplay/memory/lab/collection"
	tuneviews "memplay/views/tune"
)

// reportOptions are the flags that ask for a report.
type reportOptions struct {
	report       string
	reportValues bool
}

func (o *reportOptions) define(f *pflag.FlagSet) {
	f.StringVar(&o.report, "report", "", "Write a report to `FILE`, as one page of HTML with no text of any conversation")
	f.BoolVar(&o.reportValues, "report-values", false, "Let the report name the values that were lost")
}

func (o reportOptions) validateReport() error {
	if o.reportValues && o.report == "" {
		return memory.InputError("--report-values changes a report; add --report FILE, or leave it out")
	}
	return nil
}

// writeReport calls build only if a report was asked for.
func (o reportOptions) writeReport(ctx context.Context, build func(showsValues bool) (collection.Report, error)) error {
	return writeFile(o.report, func(w io.Writer) error {
		report, err := build(o.reportValues)
		if err != nil {
			return err
		}
		return tuneviews.Report(report, time.Now()).Render(ctx, w)
	})
}

// writeFile does nothing if the path is empty, and leaves any old file as it is if write fails.
func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}
