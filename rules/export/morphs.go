package export

import (
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/internal/readers/gltf"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/optimize"
)

// morphsOf returns none for an absent value.
func morphsOf(value engine.Value[model.Morphs]) model.Morphs {
	if !value.Present() {
		return nil
	}
	return *value.Get()
}

// applyMorphs gives the meshes their saved shape, for a format with no morph targets.
func (s *Scene) applyMorphs(t *engine.Task) error {
	if !s.Morphs.Present() || s.format.Limits.Morphs {
		return nil
	}
	in := morphedScene{Geometry: s.Geometry, Morphs: s.Morphs}
	for _, one := range s.takes {
		in.Clips = append(in.Clips, one.samples)
	}
	out, err := applyMorphsPass.Run(t, in)
	if err != nil {
		return err
	}
	s.Geometry = out.Geometry
	s.Morphs = engine.Value[model.Morphs]{}
	var kept []take
	var animated []string
	for i, one := range s.takes {
		if out.Animated[i] {
			animated = append(animated, one.Name)
		}
		if !one.OnlyMorphs || one.file != &s.in.Source {
			kept = append(kept, one)
		} else {
			t.Log.Warnf("empty take", "the take moves no node, and is left out").At(one.Name).Fixf("export a glb, or animate it with bones")
		}
	}
	s.takes = kept
	if len(animated) > 0 {
		const text = "%s shows morph targets at their saved weights, though they are animated in %s"
		t.Log.Warnf("animated morph targets", text, s.format.Name, diag.List(animated)).
			Fixf("export a glb, or animate those shapes with bones")
	}
	return nil
}

type (
	morphedScene struct {
		Geometry engine.Value[model.Geometry]
		Morphs   engine.Value[model.Morphs]
		Clips    []engine.Value[model.Clip]
	}
	applyMorphsOutput struct {
		Geometry engine.Value[model.Geometry]
		// Animated marks the clips that change a weight.
		Animated []bool
	}
)

var applyMorphsPass = engine.NewPass("apply_morphs", func(_ *engine.Task, in *morphedScene) (applyMorphsOutput, error) {
	morphs := *in.Morphs.Get()
	out := applyMorphsOutput{Geometry: engine.Make(in.Geometry.Get().WithMorphsApplied(morphs))}
	for _, clip := range in.Clips {
		out.Animated = append(out.Animated, !edit.HoldsWeights(clip.Get(), morphs))
	}
	return out, nil
})

// storeSavedShape makes the vertices those of the saved shape, for engines that ignore default weights. A glTF
// source has made that choice itself.
func (s *Scene) storeSavedShape(t *engine.Task) error {
	if !s.Morphs.Present() || slices.Contains(gltf.Reader.Extensions, s.in.Source.Format) {
		return nil
	}
	morphs, err := s.Morphs.Load(t)
	if err != nil {
		return err
	}
	if !morphs.AnySaved() {
		return nil
	}
	out, err := savedShapePass.Run(t, s.morphsInput())
	if err != nil {
		return err
	}
	s.Geometry = out.Geometry
	s.Morphs = out.Morphs
	for i := range s.Clips {
		if clip := &s.Clips[i]; clip.Samples.Present() {
			clip.Samples = out.Clips[0]
			out.Clips = out.Clips[1:]
		}
	}
	return nil
}

var savedShapePass = engine.NewPass("store_saved_shape", func(_ *engine.Task, in *morphedScene) (morphedScene, error) {
	stored := edit.StoreSavedShape(in.Geometry.Get(), *in.Morphs.Get(), getAll(in.Clips))
	out := morphedScene{Geometry: same(in.Geometry, stored.Geometry), Morphs: engine.Make(&stored.Morphs)}
	for i, clip := range stored.Clips {
		out.Clips = append(out.Clips, same(in.Clips[i], clip))
	}
	return out, nil
})

// morphsInput has the clips that have samples.
func (s *Scene) morphsInput() morphedScene {
	in := morphedScene{Geometry: s.Geometry, Morphs: s.Morphs}
	for _, clip := range s.Clips {
		if clip.Samples.Present() {
			in.Clips = append(in.Clips, clip.Samples)
		}
	}
	return in
}

// findOvershoot tells the meshes how far the clips push their morph targets, which the error bound must cover.
func (s *Scene) findOvershoot(t *engine.Task) (err error) {
	if !s.Morphs.Present() {
		return nil
	}
	s.Geometry, err = overshootPass.Run(t, s.morphsInput())
	return err
}

var overshootPass = engine.NewPass("find_overshoot", func(_ *engine.Task, in *morphedScene) (engine.Value[model.Geometry], error) {
	return same(in.Geometry, optimize.WithOvershoot(in.Geometry.Get(), *in.Morphs.Get(), getAll(in.Clips))), nil
})

// measureMorphs finds how far each morph target moves a vertex.
func (s *Scene) measureMorphs(t *engine.Task) (err error) {
	if s.Morphs.Present() {
		s.morphBounds, err = measureMorphsPass.Run(t, measureMorphsInput{s.Geometry, s.Skin, s.Morphs})
	}
	return err
}

type measureMorphsInput struct {
	Geometry engine.Value[model.Geometry]
	Skin     engine.Value[model.Skin]
	Morphs   engine.Value[model.Morphs]
}

var measureMorphsPass = engine.NewPass("measure_morphs",
	func(_ *engine.Task, in *measureMorphsInput) (engine.Value[[]optimize.MorphBounds], error) {
		return engine.Make(new(optimize.MeasureMorphs(in.Geometry.Get(), in.Skin.Get(), *in.Morphs.Get()))), nil
	})

// cleanWeights reduces the keys of a clip's morph weights.
func (s *Scene) cleanWeights(t *engine.Task, c *Clip) (err error) {
	if s.Morphs.Present() && c.Samples.Present() {
		c.weights, err = cleanWeightsPass.Run(t, cleanWeightsInput{c.Samples, s.Rig, s.Morphs, s.morphBounds, s.MaxError, s.format.key()})
	}
	return err
}

type (
	cleanWeightsInput struct {
		Clip     engine.Value[model.Clip]
		Rig      engine.Value[model.Rig]
		Morphs   engine.Value[model.Morphs]
		Bounds   engine.Value[[]optimize.MorphBounds]
		MaxError model.Length
		Format   formatKey
	}
	// reducedWeights is the zero value for a clip of a scene with no morphs.
	reducedWeights struct {
		Tracks engine.Value[[]optimize.MorphTrack]
		Error  optimize.Worst
	}
)

var cleanWeightsPass = engine.NewPass("clean_weights", func(_ *engine.Task, in *cleanWeightsInput) (reducedWeights, error) {
	keys := optimize.CleanWeights(in.Clip.Get(), in.Rig.Get(), *in.Morphs.Get(), *in.Bounds.Get(), in.MaxError.Value, in.Format.profile())
	return reducedWeights{engine.Make(&keys.Tracks), keys.Error}, nil
})

// addedTo returns keys whose error includes that of the weights, placed where the larger of the two is.
func (w *reducedWeights) addedTo(keys *optimize.Keys) *optimize.Keys {
	sum := *keys
	for _, worst := range []*optimize.Worst{&sum.Error, &sum.OnFrames} {
		distance := worst.Distance + w.Error.Distance
		if w.Error.Distance > worst.Distance {
			*worst = w.Error
		}
		worst.Distance = distance
	}
	return &sum
}
