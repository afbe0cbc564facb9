package cli

import (
	"context"
	"errors"
	"hash/maphash"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/commands/watch"
	"github.com/rigbuild/rigbuild/internal/driver"
	"github.com/rigbuild/rigbuild/schema"
)

func (a *app) watchCommand() *cobra.Command {
	w := &rebuilder{app: a, seed: maphash.MakeSeed()}
	command := &cobra.Command{
		Use:     "watch [PATTERN]...",
		Short:   "Build, and build again whenever a file is saved",
		Long:    "Build, and build again whenever a file is saved, until Ctrl-C. " + patternHelp,
		Example: "  rigbuild watch //chars/...",
		RunE: func(command *cobra.Command, args []string) (err error) {
			w.opts, w.patterns, err = a.workspacePatterns(args)
			if err != nil {
				return err
			}
			return a.repeat(command.Context(), watchOptions(w.opts), w.round)
		},
	}
	command.Flags().BoolVar(&w.flags.explain, "explain", false, "say why each step runs")
	return command
}

// watchOptions covers a workspace. BUILD files go by their extension, since a broken one leads to no job that names it.
func watchOptions(opts driver.Options) watch.Options {
	return watch.Options{
		Trees:     append([]string{opts.Root}, opts.Extra...),
		Extension: filepath.Ext(schema.BuildFile),
		Skip:      opts.Cache.Dir,
	}
}

// repeat runs rounds until it is interrupted, or one returns an error.
func (a *app) repeat(ctx context.Context, opts watch.Options, round func(context.Context) (watch.Round, error)) (failure error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := watch.Run(ctx, opts, func() watch.Round {
		defer a.flush()
		seen, err := round(ctx)
		if err != nil && ctx.Err() == nil {
			failure = err
			stop()
		}
		return seen
	})
	return errors.Join(failure, err)
}

// rebuilder is the watch command between its rounds. It holds no session, and so no lock on the cache.
type rebuilder struct {
	*app
	opts     driver.Options
	patterns []schema.Pattern
	flags    buildFlags

	started bool
	last    watch.Round
	// shown has a hash of what each job had read and reported when it was last shown, so that only changes are shown.
	shown map[string]uint64
	seed  maphash.Seed
	// failed is the count of failures that was last shown.
	failed int
	// fault is the last error that was shown of a build that could not run at all.
	fault string
}

func (w *rebuilder) round(ctx context.Context) (watch.Round, error) {
	start := time.Now()
	first := !w.started
	w.started = true
	result, err := w.runBuild(ctx, w.opts, w.patterns, &w.flags)
	_, isUsage := errors.AsType[usageError](err)
	if first && isUsage || ctx.Err() != nil {
		return watch.Round{}, err
	}
	if err != nil {
		w.last.ReportFailure = func() {
			if err.Error() != w.fault {
				w.fault = err.Error()
				w.printError(err)
			}
		}
		return w.last, nil
	}
	w.last = watch.Round{}
	for _, states := range result.Reads() {
		w.last.AddReads(w.opts.Root, states)
	}
	w.last.AddReads(w.opts.Root, result.SharedReads())
	if first {
		w.summarise(result)
		w.failed = len(w.takeChanged(result, true))
		w.takeChanged(result, false)
		w.printf("watching for changes; Ctrl-C stops")
		return w.last, nil
	}
	w.report(result, time.Since(start))
	return w.last, nil
}

// takeChanged returns the failed jobs, or the others, that have changed since they were last taken.
func (w *rebuilder) takeChanged(result *driver.Result, failed bool) (changed []*driver.Outcome) {
	shown := map[string]uint64{}
	for outcome, states := range result.Reads() {
		var sum uint64 // of parts in any order
		for _, file := range driver.FilesRead(states) {
			sum += maphash.Comparable(w.seed, file)
		}
		for _, m := range outcome.Messages {
			sum += maphash.Comparable(w.seed, m)
		}
		if (outcome.State == driver.Failed) != failed {
			sum = w.shown[outcome.Name]
		} else if sum != w.shown[outcome.Name] || outcome.State == driver.Built {
			changed = append(changed, outcome)
		}
		shown[outcome.Name] = sum
	}
	w.shown = shown
	return changed
}

// report shows what went well at once, and leaves new failures to the round's ReportFailure.
func (w *rebuilder) report(result *driver.Result, took time.Duration) {
	failed := 0
	for outcome := range result.Outcomes {
		if outcome.State == driver.Failed {
			failed++
		}
	}
	show := func(changed []*driver.Outcome, messages []diag.Message) {
		for _, outcome := range changed {
			messages = append(messages, outcome.Messages...)
			if outcome.State == driver.UpToDate && (len(changed) <= fewJobs || w.verbose) {
				w.printOutcome(outcome)
			}
		}
		w.printMessages(messages)
		verdict := "all up to date"
		if failed > 0 {
			verdict = diag.Number(failed) + " failed"
		}
		w.printf("%s  %s (%s)", time.Now().Format(time.TimeOnly), verdict, took.Round(time.Millisecond))
		w.flush()
	}
	for _, name := range result.Removed {
		w.printf("removed %s", w.show(name))
	}
	changed := w.takeChanged(result, false)
	if len(changed) > 0 || len(result.Removed) > 0 || w.fault != "" || failed < w.failed {
		show(changed, result.Messages)
		w.failed = min(w.failed, failed)
	}
	w.fault = ""
	if failed > 0 {
		w.last.ReportFailure = func() {
			if changed := w.takeChanged(result, true); len(changed) > 0 {
				show(changed, nil)
			}
			w.failed = failed
		}
	}
}
