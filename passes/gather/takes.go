package gather

import (
	"cmp"
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/parallel"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Clips are sampled at DefaultRate if nothing gives another, and at most at MaxRate, in frames a second.
const DefaultRate, MaxRate = 30, 1000

// sampleRate is always whole, because x42 stores it so: 29.97 is sampled at 30, and keeps its duration.
func sampleRate(src *Source, opts Options) int {
	switch {
	case opts.FPS > 0:
		return opts.FPS
	case src.Rate > 0:
		return int(math.Round(min(max(src.Rate, 1), MaxRate)))
	}
	return DefaultRate
}

// frameCount covers a take with whole frames. The last holds the end pose, so it may come up to a frame late.
func frameCount(take *Take, rate int) (int, error) {
	const slack = 0.02 // of a frame, for times that were stored as float32
	spans := math.Ceil(float64((take.End-take.Start)*float64(rate)) - slack)
	if !(spans < MaxFrames && math.Abs(take.Start) < 1e9) {
		return 0, diag.Errorf("past a limit", "the clip runs from %g s to %g s, which is more than %d frames", take.Start, take.End, MaxFrames).
			At(take.Name).Fixf("shorten it, or set animation = false")
	}
	return int(max(spans, 0)) + 1, nil
}

// sampleTakes turns each take into a clip of the rig.
func sampleTakes(tree *hierarchy, opts Options, wanted []bool, log *diag.Log) ([]model.Clip, error) {
	takes := tree.src.Takes
	if opts.NoAnimation || len(takes) == 0 {
		return nil, nil
	}
	if len(takes) > MaxTakes {
		return nil, tooLarge("clips", MaxTakes)
	}
	wantedCount := 0
	for _, isWanted := range wanted {
		if isWanted {
			wantedCount++
		}
	}
	clips, samples := make([]model.Clip, len(takes)), 0
	for i := range takes {
		var err error
		clips[i].Rate = sampleRate(tree.src, opts)
		if clips[i].Frames, err = frameCount(&takes[i], clips[i].Rate); err != nil {
			return nil, err
		}
		if samples += clips[i].Frames*wantedCount + tree.count; samples > MaxSamples {
			return nil, tooLarge("frames times nodes", MaxSamples)
		}
	}
	logs, errs := make([]diag.Log, len(takes)), make([]error, len(takes))
	parallel.With(len(takes), func(s *sampler, i int) {
		s.Wanted, s.Log = wanted, &logs[i]
		errs[i] = s.sample(tree, &takes[i], &clips[i])
	})
	mergeLogs(log, logs)
	return clips, cmp.Or(errs...)
}

// mergeLogs appends the messages of parallel pieces in their order, each message once.
func mergeLogs(log *diag.Log, logs []diag.Log) {
	seen := map[diag.Message]bool{}
	for _, piece := range logs {
		for _, message := range piece.Messages {
			if !seen[message] {
				seen[message] = true
				log.Messages = append(log.Messages, message)
			}
		}
	}
}

// sampler holds the memory that one worker uses for take after take.
type sampler struct {
	Sampling
	motions []motion
}

func (s *sampler) sample(tree *hierarchy, take *Take, clip *model.Clip) error {
	s.vectors, s.rotations = s.vectors[:0], s.rotations[:0]
	s.Nodes, s.Times = parallel.Resize(s.Nodes, len(tree.src.Nodes)), parallel.Resize(s.Times, clip.Frames)
	for f := range s.Times {
		s.Times[f] = take.Start + float64(f)/float64(clip.Rate)
	}
	s.Times[clip.Frames-1] = max(take.Start, take.End)
	if err := take.Sample(&s.Sampling); err != nil {
		return err
	}
	for n := range s.Nodes {
		m := &s.Nodes[n]
		if !s.Wanted[n] {
			*m = NodeMotion{}
		}
		for _, length := range [...]int{len(m.Positions), len(m.Rotations), len(m.Scales), len(m.Matrices)} {
			if length > 1 && length != clip.Frames {
				return readerFault("%d values for %d frames", length, clip.Frames)
			}
		}
		m.Tracks, m.Matrices = m.Shortened(), model.Shorten(m.Matrices)
	}
	s.motions = tree.restate(&s.Sampling, s.motions)
	for n, p := range tree.places {
		if slices.ContainsFunc(s.motions[p.top:p.carrier+1], func(m motion) bool { return !saneTracks(&m.Tracks) }) {
			return diag.Errorf("bad number", "in clip %q, the animation holds a number that is not finite, or is absurdly large", take.Name).
				At(tree.src.Nodes[n].Name).Fixf("delete the broken keys and save the file again")
		}
	}
	clip.SetTracks(len(s.motions), func(n int) *model.Tracks { return &s.motions[n].Tracks })
	return nil
}

func saneTracks(t *model.Tracks) bool {
	for _, q := range t.Rotations {
		if !(q.Wide().Dot(q.Wide()) < 2) {
			return false
		}
	}
	return saneVectors(t.Positions) && saneVectors(t.Scales)
}

func saneVectors(vectors []geom.Vec3f) bool {
	for _, v := range vectors {
		if w := v.Wide(); !(w.Dot(w) < maxMagnitude*maxMagnitude) {
			return false
		}
	}
	return true
}
