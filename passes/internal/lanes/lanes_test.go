package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/internal/base/flat"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// operands and results hold only float64s.
type (
	operands struct {
		A, B         Affine
		T, S         Vec3
		Q            Quat
		Box          Box
		Constant     geom.Affine
		Centre       geom.Vec3
		Share, Lever float64
	}
	results struct {
		Product, Child   Affine
		CubeGap, BallGap Floats
		Box              Box
	}
)

func runAll(in *operands) []float64 {
	out := results{Box: in.Box}
	out.Product.SetMul(&in.A, &in.Constant)
	out.Child.SetChild(&in.A, &in.T, &in.Q, &in.S)
	out.CubeGap.SetCubeGap(&in.A, &in.B)
	out.BallGap.SetBallGap(&in.A, &in.B, &in.Centre, in.Share, in.Lever)
	out.Box.AddCube(&in.A)
	return flat.Cast[float64]([]results{out})
}

func TestVectorCodeGivesThePlainBits(t *testing.T) {
	if !hasAVX {
		t.Skip("this processor has no AVX")
	}
	defer func() { hasAVX = true }()
	extremes := []float64{0, math.Copysign(0, -1), 1e-320, 1e160, -1e300, math.Inf(1), math.NaN()}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		in := make([]operands, 1)
		numbers := flat.Cast[float64](in)
		for i := range numbers {
			numbers[i] = random.NormFloat64()
			if random.IntN(100) < round%50 {
				numbers[i] = extremes[random.IntN(1+round%len(extremes))]
			}
		}
		hasAVX = true
		got := runAll(&in[0])
		hasAVX = false
		want := runAll(&in[0])
		sameBits := func(a, b float64) bool {
			return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
		}
		if !slices.EqualFunc(got, want, sameBits) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestEachLaneHasItsOwnResult(t *testing.T) {
	var still, moved Affine
	still.Fill(new(geom.Identity()))
	for lane, m := range []geom.Affine{
		geom.Identity(), geom.Translation(geom.Vec3{X: 3, Y: 4}), geom.Scaling(geom.Vec3{X: 3, Y: 1, Z: 1}), geom.Scaling(geom.Vec3{X: 1, Y: 1, Z: -6}),
	} {
		moved.Set(lane, &m)
	}
	var gap Floats
	gap.SetCubeGap(&moved, &still)
	if gap != (Floats{0, 5, 2, 7}) {
		t.Errorf("the cubes are %v apart", gap)
	}
	var box Box
	box.Fill(geom.EmptyBox())
	box.AddCube(&moved)
	want := geom.Box{Min: geom.Vec3{X: -3, Y: -1, Z: -6}, Max: geom.Vec3{X: 4, Y: 5, Z: 6}}
	if box.Merged() != want {
		t.Errorf("the box is %v, want %v", box.Merged(), want)
	}
}
