package optimize

import (
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func TestVerify(t *testing.T) {
	// A vertex has 3/4 of its weight on node 0, which stands still, and 1/4 on node 1, which slides by 1 a frame.
	// The clip is longer than the batch that Verify poses at once.
	const faultyFrame = framesAtOnce + 2
	xs := make([]float32, 41)
	for frame := range xs {
		xs[frame] = float32(frame)
	}
	tests := []struct {
		name                  string
		maxInfluences         int
		rigid                 bool
		vertexFault, tagFault float64
		worst, weights        Worst
	}{
		{name: "a faithful file", maxInfluences: 2},
		{name: "a vertex is off", maxInfluences: 2, vertexFault: 0.5, worst: Worst{Distance: 0.5, Frame: faultyFrame}},
		{name: "a rigid vertex is off", maxInfluences: 2, rigid: true, vertexFault: 0.5, worst: Worst{Distance: 0.5, Frame: faultyFrame}},
		{name: "a tag is off", maxInfluences: 2, vertexFault: 0.5, tagFault: 2, worst: Worst{Distance: 2, Frame: faultyFrame, Node: 1}},
		{name: "a dropped weight costs its share of the slide", maxInfluences: 1, weights: Worst{Distance: 10, Frame: 40}},
	}
	profile := floatFormat
	profile.WeightSteps = 100
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			skin := weightsInOrder(0.75, 0.25)
			if tt.rigid {
				skin = weightsInOrder(1)
			}
			s := newPointScene(rigWithParents(model.None, 0), []geom.Vec3f{{Y: 1}}, skin)
			s.rig.Tags = []model.Tag{{Matrix: geom.Identity(), Node: 1}}
			e := s.export(t, clipWith(model.Tracks{}, slideTrack(xs...)), tt.maxInfluences, 0.001, &profile)
			e.Played = func(time float64) ([]*geom.Affine, []geom.Affine) {
				influences, tags := e.play(time)
				if time == faultyFrame {
					tags[0].O.Z += tt.tagFault
					for _, influence := range influences {
						influence.O.Z += tt.vertexFault
					}
				}
				return influences, tags
			}
			check := func(what string, got, want Worst) {
				samePosition := got.Frame == want.Frame && got.Node == want.Node
				if !within(got.Distance, want.Distance, 1e-6) || want.Distance > 0 && !samePosition {
					t.Errorf("%s is %+v, want %+v", what, got, want)
				}
			}
			worst, weights := Verify(e.VerifyInput)
			check("the error", worst, tt.worst)
			check("the cost of weights", weights, tt.weights)
		})
	}
}
