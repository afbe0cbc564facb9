package optimize

import (
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

func TestWeightErrorBound(t *testing.T) {
	// One influence stays at the identity. A quarter turn moves each of two axes by √2, so its norm is 2.
	quarter := aboutZ(90).Affine()
	tests := []struct {
		name  string
		pair  WeightErrorBound
		other geom.Affine
		want  float64
	}{
		{"influences that move alike", WeightErrorBound{Share: 0.5, Lever: 3}, geom.Identity(), 0},
		{"a shift costs its share", WeightErrorBound{Share: 0.25, Lever: 3}, shiftX(2), 0.5},
		{"a turn about the centre costs its lever", WeightErrorBound{Share: 0.5, Lever: 0.25}, quarter, 0.5},
		{"a turn that moves the centre by 2", WeightErrorBound{Centre: geom.Vec3{X: 1, Y: 1}, Share: 0.5, Lever: 0.25}, quarter, 1.5},
	}
	for _, tt := range tests {
		var distances lanes.Floats
		tt.pair.bound(&distances, inLanes(origin), inLanes(tt.other))
		if got := distances[0]; !within(got, tt.want, 1e-12) {
			t.Errorf("%s: got %g, want %g", tt.name, got, tt.want)
		}
	}
}

func TestJoinWeightErrors(t *testing.T) {
	// Vertices at x = 0 and x = 5 drop 1/4 and 1/2 of their weight. The centre is weighted by the squares, 1 to 4,
	// so it lies at x = 4. The levers are then 4/4 and 1/2.
	bounds := cubesOn(7, 9)
	bounds.Index = []uint32{0, 1}
	table := func(x float64, dropped float32) *weightErrorTable {
		var table weightErrorTable
		weights := weightsInOrder(1)
		lost := []model.DroppedWeight{{Influence: 1, Weight: dropped}}
		table.add(bounds, geom.Vec3{X: x}, new(weights.Wide()), &[model.MaxWideWeights]float64{1}, lost)
		return &table
	}
	slots, pairs := joinWeightErrors([]*weightErrorTable{table(0, 0.25), table(5, 0.5), table(9, 0)}, bounds)
	if len(pairs) != 1 {
		t.Fatalf("got %v, want one pair", pairs)
	}
	got := pairs[0]
	if !within(got.Centre.X, 4, 1e-12) || got.Share != 0.5 || !within(got.Lever, 1, 1e-12) {
		t.Errorf("got %+v, want centre 4, share 0.5 and lever 1", got)
	}
	if slots[got.From].Node != 7 || slots[got.To].Node != 9 {
		t.Errorf("the pair %+v of %v is not nodes 7 and 9", got, slots)
	}
}
