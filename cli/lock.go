package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rigbuild/rigbuild/build"
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/builtin"
)

func (a *app) lockCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lock [PATTERN]...",
		Short: "Write the skeleton locks of targets",
		Long: `Bring the skeleton_lock file of each target up to date. Bones, tags and clips that it
holds keep their places as far as they can, and new ones go last.`,
		Example: "  rigbuild lock //chars/robot:all",
		RunE:    func(command *cobra.Command, args []string) error { return a.lock(command.Context(), args) },
	}
}

func (a *app) lock(ctx context.Context, args []string) error {
	opts, pkg, err := a.workspaceOptions()
	if err != nil {
		return err
	}
	patterns, err := parsePatterns(args, pkg)
	if err != nil {
		return err
	}
	planning := build.Open(opts)
	jobs, err := exportJobs(planning, patterns)
	if planning.Close(); err != nil {
		return err
	}
	var locks []*rules.Job
	lastWriter := map[string]*rules.Job{}
	for _, job := range jobs {
		if export := job.Detail.(*builtin.Export); export.Lock != "" {
			lock := export.LockJob(job)
			locks, lastWriter[lock.Name()] = append(locks, lock), lock
			err = errors.Join(err, a.updateLock(ctx, opts, lock))
		}
	}
	if len(locks) == 0 {
		return usagef("none of these targets has a skeleton_lock; add one, such as skeleton_lock = \"skeleton.lock\"")
	}
	if err != nil {
		return err
	}
	return a.checkSharedLocks(ctx, opts, locks, lastWriter)
}

// checkSharedLocks fails for each target that a later one has locked out.
func (a *app) checkSharedLocks(ctx context.Context, opts build.Options, locks []*rules.Job, lastWriter map[string]*rules.Job) (err error) {
	session := build.Open(opts)
	defer session.Close()
	for _, lock := range locks {
		last := lastWriter[lock.Name()]
		if last == lock {
			continue
		}
		if outcome, _, _ := session.Run(ctx, lock); outcome.Summary != "" {
			a.printError(engine.At(lock.Name(), diag.Errorf("skeletons differ", "%s and %s share the lock, but not a skeleton; the first has %s", lock.Target, last.Target, outcome.Summary).
				Fixf("give both the same bones and tags, or a lock each")))
			err = errReported
		}
	}
	return err
}

// updateLock takes a fresh look at the workspace, since the target before may have written the same lock.
func (a *app) updateLock(ctx context.Context, opts build.Options, job *rules.Job) error {
	session := build.Open(opts)
	defer session.Close()
	outcome, files, _ := session.Run(ctx, job)
	if err := a.finish(ctx, &outcome); err != nil {
		return err
	}
	if outcome.Summary == "" && session.Tree.Metadata(outcome.Name) != 0 {
		a.printf("%s is up to date for %s", a.show(outcome.Name), job.Target)
		return nil
	}
	if err := build.WriteOutput(session.Tree.Abs(outcome.Name), files[0], true); err != nil {
		a.printError(engine.At(outcome.Name, err))
		return errReported
	}
	a.printf("updated %s for %s: %s", a.show(outcome.Name), job.Target, outcome.Summary)
	return nil
}
