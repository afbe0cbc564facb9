package cli

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rigbuild/rigbuild/build"
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine/tree"
	"github.com/rigbuild/rigbuild/internal/heap"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/schema"
)

type exportFlags struct {
	stepFlags
	output, depfile string
	assignments     []string
	dialect         depfileDialect
	followLinks     bool
}

func (a *app) exportCommand() *cobra.Command {
	flags := &exportFlags{dialect: depfileDialects()[0]}
	command := &cobra.Command{
		Use:   "export FILE -o OUT",
		Short: "Export one file, with no workspace or BUILD file",
		Long: `Export one file, with the same steps and the same cache as a build. OUT's extension
chooses the format. OUT's time is always updated, as Make and Ninja expect.`,
		Example: "  rigbuild export hero.fbx -o hero.x42 --set units=m --set 'clip_files=glob(\"anim/*.fbx\")'",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return a.export(command.Context(), args[0], flags) },
	}
	flags.register(command)
	command.Flags().StringVarP(&flags.output, "output", "o", "", "write to `OUT`")
	command.Flags().StringVar(&flags.depfile, "depfile", "", "list every file that was read in `FILE`, for Make and Ninja")
	command.Flags().Var(&flags.dialect, "depfile-for", "spell the depfile's paths for `TOOL`: make, ninja or cmake")
	command.Flags().BoolVar(&flags.followLinks, "follow-links", false, "let symbolic links lead outside the folders that may be read, as in Bazel's sandbox")
	registerSet(command, &flags.assignments)
	return command
}

func registerSet(command *cobra.Command, assignments *[]string) {
	command.Flags().StringArrayVar(assignments, "set", nil, "set an attribute of scene or export_settings, as `NAME=VALUE`; may be repeated")
}

func (a *app) export(ctx context.Context, file string, flags *exportFlags) error {
	if flags.output == "" {
		return usagef("export needs an output; add -o %s.x42", schema.Stem(filepath.ToSlash(file)))
	}
	if info, err := os.Stat(a.abs(file)); err == nil {
		go heap.Expect(4 * info.Size()) // while the export is planned
	}
	opts, err := a.fileOptions(file)
	if err != nil {
		return err
	}
	flags.apply(a, &opts)
	stopProgress := a.showProgress(&opts)
	defer stopProgress()
	session := build.Open(opts)
	defer session.Close()
	session.Tree.FollowLinks = flags.followLinks
	job, err := a.planFile(session, file, filepath.Ext(flags.output), flags.assignments)
	if err != nil {
		return err
	}
	// Further outputs, such as chains, are named after the first.
	output, planned := session.Tree.Rel(a.abs(flags.output)), job.Outputs
	job.Paths = []string{output}
	for _, other := range planned[1:] {
		job.Paths = append(job.Paths, strings.TrimSuffix(output, path.Ext(output))+strings.TrimPrefix(other, schema.Stem(planned[0])))
	}
	opts.Planned([]*rules.Job{job})
	outcome, files, facts := session.Run(ctx, job)
	stopProgress()
	flags.judge(&outcome)
	if outcome.State == build.UpToDate && !flags.dryRun {
		if err := a.deliver(session.Tree, file, &outcome, files, facts, flags); err != nil {
			outcome.State, outcome.Messages = build.Failed, append(outcome.Messages, diag.From(err))
		}
	}
	if outcome.State != build.Failed && ctx.Err() == nil {
		a.printOutcome(&outcome)
	}
	return errors.Join(flags.writeReport(a, slices.Values([]*build.Outcome{&outcome})), a.finish(ctx, &outcome))
}

func (a *app) deliver(files *tree.Tree, source string, outcome *build.Outcome, contents [][]byte, facts []tree.Fact, flags *exportFlags) error {
	var read []string
	for _, file := range build.FilesRead(facts) {
		read = append(read, files.Abs(file.Path))
	}
	if flags.depfile != "" {
		var log diag.Log
		text, err := flags.dialect.write(flags.output, a.spellLike(source, read), &log)
		if outcome.Messages = append(outcome.Messages, log.Messages...); err == nil {
			err = replace(a.abs(flags.depfile), text, read)
		}
		if err != nil {
			return err
		}
	}
	for i, name := range outcome.Outputs {
		if err := replace(files.Abs(name), contents[i], read); err != nil {
			return err
		}
	}
	outcome.State = build.Built
	return nil
}

// spellLike makes paths relative if the source's is, so that the build system knows them for its own files.
func (a *app) spellLike(source string, paths []string) (short []string) {
	for _, name := range paths {
		if rel, err := filepath.Rel(a.dir, name); err == nil && !filepath.IsAbs(source) {
			name = rel
		}
		short = append(short, name)
	}
	return short
}

// replace writes a file, or only renews its time if it is right already. It never writes over a source.
func replace(name string, data []byte, sources []string) (err error) {
	old, statErr := os.Stat(name)
	isSource := func(source string) bool {
		info, err := os.Stat(source)
		return err == nil && os.SameFile(old, info)
	}
	switch now := time.Now(); {
	case statErr != nil:
		err = build.WriteOutput(name, data, false)
	case slices.ContainsFunc(sources, isSource):
		err = diag.Errorf("output is a source", "this is one of the export's sources, and was left alone").Fixf("choose another output")
	case !old.Mode().IsRegular():
		err = diag.Errorf("cannot write", "this is a folder or a device").Fixf("name a file")
	case old.Size() != int64(len(data)) || !holds(name, data) || os.Chtimes(name, now, now) != nil:
		err = build.WriteOutput(name, data, true)
	}
	if err != nil {
		m := diag.From(err)
		m.File = name
		return &m
	}
	return nil
}

func holds(name string, data []byte) bool {
	old, err := os.ReadFile(name)
	return err == nil && bytes.Equal(old, data)
}
