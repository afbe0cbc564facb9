package optimize

import (
	"math"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

func inLanes(m geom.Affine) *lanes.Affine {
	all := new(lanes.Affine)
	all.Fill(&m)
	return all
}

func TestBoxError(t *testing.T) {
	// The source leaves the cube (±1, ±1, ±1) where it is, and the export moves it.
	tests := []struct {
		name           string
		export         geom.Affine
		rounding, want float64
		max            geom.Vec3
	}{
		{"not moved", geom.Identity(), 0, 0, geom.Splat(1)},
		{"shifted", geom.Translation(geom.Vec3{X: 3, Y: 4}), 0, 5, geom.Vec3{X: 4, Y: 5, Z: 1}},
		{"a quarter turn takes a corner to the next", aboutZ(90).Affine(), 0, 2, geom.Splat(1)},
		{"doubled", geom.Scaling(geom.Splat(2)), 0, math.Sqrt(3), geom.Splat(2)},
		{"rounding is added", shiftX(1), 0.25, 1.25, geom.Vec3{X: 2, Y: 1, Z: 1}},
	}
	for _, tt := range tests {
		box := meterBox{node: inLanes(origin), bone: inLanes(tt.export), inNode: origin, inBone: origin, rounding: tt.rounding, vertices: true}
		var distances lanes.Floats
		var all lanes.Box
		all.Fill(geom.EmptyBox())
		new(errorMeter).measureBox(&box, &distances, &all)
		bounds := all.Merged()
		if got := distances[0]; !within(got, tt.want, 1e-12) || !within(bounds.Max.Sub(tt.max).Len(), 0, 1e-12) {
			t.Errorf("%s: error %g and bounds up to %v, want %g and %v", tt.name, got, bounds.Max, tt.want, tt.max)
		}
	}
}

func TestMeterNamesTheWorstNodeAndFrame(t *testing.T) {
	// Each of two roots carries a vertex. Both bumps are dropped, and the later one is the larger.
	second := weightsInOrder(1)
	second.Influence[0] = 1
	s := newPointScene(rigWithParents(model.None, model.None), []geom.Vec3f{{}, {Y: 1}}, weightsInOrder(1), second)
	keys := s.export(t, clipWith(slideTrack(0, 1.125, 2, 3), slideTrack(0, -1, -2.25, -3)), 4, 0.5, &floatFormat).keys
	if got := keys.Error; !within(got.Distance, 0.25, 1e-5) || got.Frame != 2 || got.Node != 1 {
		t.Errorf("worst error %+v, want 0.25 on frame 2 at node 1", got)
	}
	lo, hi := geom.Vec3{X: -3}, geom.Vec3{X: 3, Y: 1}
	if got := keys.Bounds; !within(got.Min.Sub(lo).Len()+got.Max.Sub(hi).Len(), 0, 1e-5) {
		t.Errorf("bounds %v, want %v to %v", got, lo, hi)
	}
}
