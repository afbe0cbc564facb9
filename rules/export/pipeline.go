// Package export turns a source file into an output of a registered Format. It declares the cached steps of
// an export, and so joins the engine to the passes.
//
// Start with Scene.export in pipeline.go, which lists every step. Each step is a method that reads the current
// Scene and replaces parts of it. To add one, write it in a file of its own, and name it in that list.
package export

import (
	"github.com/rigbuild/rigbuild/engine"
)

// export runs every step of an export. A step that the settings do not ask for does nothing.
func (s *Scene) export(t *engine.Task) error {
	return inOrder(
		// Read the files, and put the clips of all on the source's rig.
		s.gather,
		s.eachClipFile(s.bindClipFile, s.retargetClipFile),
		s.addClipFileTakes,

		// Choose the clips and meshes, and apply the settings that name bones.
		s.skipVisibilityTakes,
		s.applyMorphs,
		s.skipStillTakes,
		s.chooseClips,
		s.pairSides,
		s.eachClip(s.mirrorClip),
		s.revealMeshes,
		s.resolveNames,
		s.labelChains,
		s.findRoot,
		s.dropUnpaintedColors,

		// Edit the skin and the clips.
		s.storeSavedShape,
		s.findOvershoot,
		sideBySide(
			inOrder(s.removeWeights, s.limitInfluences),
			s.eachClip(s.editClip, s.moveToRoot),
		),
		s.generateLODs,

		// Find how far each influence reaches, and how far the clips move each node.
		sideBySide(
			inOrder(s.measureInfluences, s.measureMorphs),
			s.eachClip(s.trackMotion),
		),

		// Give bones and tags their final names.
		s.nameBones,
		s.writeChains,

		s.scaleAwayHidden,
		s.measureSpreads,

		// Fit the scene to the format. These steps are repeated with a larger allowed error if the keys do not fit.
		s.withAllowedError(
			s.mergeInfluences,
			s.pruneBones,
			s.collapseBones,
			s.keepHierarchy,
			s.bindVertices,
			sideBySide(
				s.layOutMeshes,
				s.eachClip(s.cleanWeights, s.cleanTracks),
			),
			s.link,
		),

		// Check the written file.
		s.warnOfLosses,
		s.verify,
	)(t)
}

// A step reads the current scene and replaces parts of it.
type step func(*engine.Task) error

// inOrder runs steps one after another, until one fails.
func inOrder(steps ...step) step {
	return func(t *engine.Task) error {
		for _, run := range steps {
			if err := run(t); err != nil {
				return err
			}
		}
		return nil
	}
}

// sideBySide runs steps at the same time. None may read a part of the scene that another replaces.
func sideBySide(steps ...step) step {
	return func(t *engine.Task) error {
		return t.Each(len(steps), func(t *engine.Task, i int) error { return steps[i](t) })
	}
}

// eachClipFile runs steps in order on each clip file, and on all files at the same time. It gives the errors of
// those that could not be read too, so that one build reports every file at fault.
func (s *Scene) eachClipFile(steps ...func(*engine.Task, *sourceFile) error) step {
	return func(t *engine.Task) error {
		return t.Each(len(s.clipFiles), func(t *engine.Task, i int) error {
			file := &s.clipFiles[i]
			if file.readErr != nil {
				return file.readErr
			}
			return runOn(t.About(file.input.Source), file, steps)
		})
	}
}

// eachClip runs steps in order on each clip, and on all clips at the same time.
func (s *Scene) eachClip(steps ...func(*engine.Task, *Clip) error) step {
	return func(t *engine.Task) error {
		return t.Each(len(s.Clips), func(t *engine.Task, i int) error {
			clip := &s.Clips[i]
			return runOn(t.About(clip.file).For(clip.Name), clip, steps)
		})
	}
}

// runOn runs steps on one part of the scene, until one fails.
func runOn[T any](t *engine.Task, part *T, steps []func(*engine.Task, *T) error) error {
	for _, run := range steps {
		if err := run(t, part); err != nil {
			return err
		}
	}
	return nil
}
