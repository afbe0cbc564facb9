package builtin

import (
	"errors"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/readers/maya"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// Export is one source with all that is to be done to it. It is the Detail of the job that exports it.
type Export struct {
	Source    rules.Source
	ClipFiles []rules.Source
	Scene     *Scene
	Settings  *Settings
	Format    *export.Format
	// Output is the main output, relative to the package's output folder.
	Output string
	// Lock is the path of the skeleton lock, if there is one.
	Lock  string
	Label schema.Label

	// targetWarnings are about the whole target. Its first export shows them.
	targetWarnings []diag.Message
	// ownMaterialsOnly is set if an earlier export of the target has all its material blocks, and warns of those that match nothing.
	ownMaterialsOnly bool
}

func newExport(source rules.Source, scene *Scene, settings *Settings) *Export {
	return &Export{Source: source, ClipFiles: scene.library.without(source), Scene: scene, Settings: settings}
}

// job makes the job that writes the export.
func (e *Export) job() *rules.Job {
	job := &rules.Job{Outputs: []string{e.Output}, Run: e.run, Detail: e}
	job.Sources = []rules.Source{e.Source}
	if e.Settings.Clips == nil { // it opens them all, so they count toward its memory and its share of the progress
		job.Sources = append(job.Sources, e.ClipFiles...)
	} else {
		e.Scene.library.declared.addTo(job)
	}
	job.Accepted = e.Settings.acceptList()
	job.Outputs = append(job.Outputs, e.chainOutputs()...)
	job.Sources = append(job.Sources, e.Settings.presets.hiveFiles...)
	if e.Format.Limits.Materials {
		e.Settings.declaredImages.addTo(job)
	}
	if e.Lock != "" {
		job.Sources = append(job.Sources, rules.Source{Path: e.Lock})
	}
	return job
}

// sourceList holds sources that many jobs declare.
type sourceList struct {
	// made has those that are outputs of other jobs, and stored the rest.
	made, stored []rules.Source
}

func (l *sourceList) add(source rules.Source) {
	if source.Job != nil {
		l.made = append(l.made, source)
	} else {
		l.stored = append(l.stored, source)
	}
}

func (l *sourceList) addTo(job *rules.Job) {
	job.Sources = append(job.Sources, l.made...)
	if len(l.stored) > 0 {
		job.CommonSources = append(job.CommonSources, l.stored)
	}
}

// chainOutputs names the chain files. Except for an x42's, they keep the output's extension, so that formats do not clash.
func (e *Export) chainOutputs() []string {
	if !e.Settings.Chains {
		return nil
	}
	stem := strings.TrimSuffix(e.Output, ".x42")
	return []string{stem + ".chains.json", stem + ".ikrig.py"}
}

func (e *Export) run(run *rules.Run) (rules.Result, error) {
	run.Log.Messages = append(run.Log.Messages, e.targetWarnings...)
	if e.Scene.Animation {
		warnOfNoFile(run, &e.Scene.Where, "clip_files", e.Scene.ClipFiles)
	}
	in, err := e.Open(run)
	if err != nil {
		return rules.Result{}, err
	}
	out, err := e.Format.Write(run.About(in.Source.Source), in)
	if err != nil {
		return rules.Result{}, err
	}
	result := rules.Result{Files: out.Files, Shared: out.Shared, Summary: out.Summary, Stats: out.Stats.Figures()}
	result.Entries = e.entries(in, &out.Stats)
	if in.Lock != nil {
		err = e.checkLock(in.Lock, out.Order)
	}
	return result, errors.Join(err, e.checkBudget(run, &out))
}

// Open takes the digests of the export's files.
func (e *Export) Open(run *rules.Run) (*export.Input, error) {
	in, err := e.openUnlocked(run)
	if e.Lock == "" || err != nil {
		return in, err
	}
	lock, err := e.readLock(run)
	if err != nil {
		return nil, err
	}
	in.Lock = lock.OrderOf(e.lockKey())
	return in, nil
}

func (e *Export) openUnlocked(run *rules.Run) (*export.Input, error) {
	source, sourceErr := e.openSource(run)
	clipPins := openPins(run, e.Scene.ClipRetargetRoot, e.Scene.Position("clip_retarget_root"), e.Scene.ClipPins)
	names, namingErr := e.Settings.openNaming(run, len(e.ClipFiles) > 0)
	in := &export.Input{Source: source, Settings: e.Settings.Settings, Naming: names}
	in.Retargeting = export.Retargeting{Mode: e.Scene.Retarget, Pins: clipPins}
	clipsErr := e.openClipFiles(run, in)
	return in, errors.Join(sourceErr, clipsErr, namingErr, e.openMaterials(run, in))
}

func (e *Export) openSource(run *rules.Run) (export.GatherInput, error) {
	file, fileErr := run.Open(e.Source)
	source, err := export.NewGatherInput(file, e.Source.Path, e.Scene.options(e.Source.Path, false))
	// Only Maya has a default material. Other sources keep one key, so that all formats share their gather step.
	if e.Format.Limits.Materials && slices.Contains(maya.Reader.Extensions, source.Format) {
		source.ExcludeMaterialsSet = true
	}
	// Only Maya can fail for UVs alone. Tangents are made from them, even if they are not written.
	if slices.Contains(maya.Reader.Extensions, source.Format) {
		source.NoUVs = !e.Settings.UVs && !e.Settings.Tangents
	}
	return source, errors.Join(fileErr, err)
}
