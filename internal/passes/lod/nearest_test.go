package lod

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

func TestNearestPointOfATriangle(t *testing.T) {
	positions := []geom.Vec3f{{}, {X: 2}, {Y: 2}, {X: 1}}
	for _, c := range []struct {
		name    string
		points  triangle
		from    geom.Vec3
		squared float64
	}{
		{"above the face", triangle{0, 1, 2}, geom.Vec3{X: 0.5, Y: 0.5, Z: 3}, 9},
		{"past a corner", triangle{0, 1, 2}, geom.Vec3{X: -3, Y: -4}, 25},
		{"past the first edge", triangle{0, 1, 2}, geom.Vec3{X: 1, Y: -1, Z: 1}, 2},
		{"past the second edge", triangle{0, 1, 2}, geom.Vec3{X: -2, Y: 1}, 4},
		{"past the far edge", triangle{0, 1, 2}, geom.Vec3{X: 2, Y: 2}, 2},
		{"with no area", triangle{0, 3, 1}, geom.Vec3{X: 1.5, Y: 2}, 4},
	} {
		mesh := posed(model.Mesh{Positions: positions, Indices: c.points[:]})
		if got, _ := mesh.nearestOn(0, c.from); math.Abs(got.squared-c.squared) > 1e-12 {
			t.Errorf("%s: got %g, want %g", c.name, got.squared, c.squared)
		}
	}
}

func randomPoint(random *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}
}

func TestNoPointOfATriangleIsNearerThanTheOneFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		a, b, c, p := randomPoint(random).Narrow(), randomPoint(random).Narrow(), randomPoint(random).Narrow(), randomPoint(random)
		mesh := posed(model.Mesh{Positions: []geom.Vec3f{a, b, c}, Indices: []uint32{0, 1, 2}})
		found, _ := mesh.nearestOn(0, p)
		distance := math.Sqrt(found.squared)
		if found.u < 0 || found.v < 0 || found.u+found.v > 1+1e-6 || math.Abs(mesh.position(found).Sub(p).Len()-distance) > 1e-6 {
			t.Fatalf("%+v is not on the triangle %v at that distance from %v", found, mesh.positions, p)
		}
		for i := range 21 {
			for j := range 21 {
				other := a.Wide().Lerp(b.Wide(), float64(i)/20).Lerp(c.Wide(), float64(j)/20)
				if other.Sub(p).Len() < distance-1e-9 {
					t.Fatalf("%v is nearer to %v than %+v on %v", other, p, found, mesh.positions)
				}
			}
		}
	}
}

func TestAWalkCrossesAFlatSheet(t *testing.T) {
	mesh := posed(sheet(6, level).Geometry.Meshes[0])
	for start := range mesh.triangles {
		if found := mesh.walk(geom.Vec3{X: 0.3, Y: 0.9, Z: 2}, uint32(start), 0); math.Abs(found.squared-4) > 1e-12 {
			t.Errorf("from triangle %d, the walk ends at a squared distance of %g, want 4", start, found.squared)
		}
	}
}

// crumpled is a sheet whose two halves follow joints of their own, in poses that fold them through each other.
func crumpled(cells int) *Input {
	in := sheet(cells, waves)
	in.Rig.Nodes = append(in.Rig.Nodes, model.Node{Rest: geom.NoTRS(), Role: model.Joint})
	in.Skin.Influences = append(in.Skin.Influences, model.Influence{Matrix: geom.Identity(), Node: 1})
	in.Skin.Meshes[0].Weights = nil
	for _, position := range in.Geometry.Meshes[0].Positions {
		share := min(max(4*position.X-1.5, 0.01), 0.99)
		w := model.Weights{Weight: [4]float32{1 - share, share}}
		w.Influence[1] = 1
		in.Skin.Meshes[0].Weights = append(in.Skin.Meshes[0].Weights, w)
	}
	random := rand.New(rand.NewPCG(5, 6))
	in.Poses = []Pose{savedPose(in.Rig)}
	for range 9 {
		pose := savedPose(in.Rig)
		pose[1].R = geom.Euler(randomPoint(random).Scale(360), geom.XYZ)
		in.Poses = append(in.Poses, pose)
	}
	return in
}

func TestTheStatedDistanceIsThatOfTheFarthestSample(t *testing.T) {
	g := newGenerator(newSurface(crumpled(10)))
	made := g.withTriangles(40)
	c := g.compare(made)
	want := 0.0
	for _, sides := range [][2]*side{{&c.original, &c.simplified}, {&c.simplified, &c.original}} {
		for pose, own := range sides[0].poses {
			for _, sample := range sides[0].samples {
				want = max(want, distanceTo(sides[1].poses[pose], sample.points.centre(own.positions)))
			}
		}
	}
	if want == 0 || math.Abs(made.distance-want) > 1e-9 {
		t.Errorf("the stated distance is %g, and trying every triangle gives %g", made.distance, want)
	}
}

func TestLODsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	in := crumpled(40)
	in.Levels = []Level{{Share: 0.5}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone, _, aloneOutcomes := Generate(in)
	runtime.GOMAXPROCS(5)
	shared, _, sharedOutcomes := Generate(in)
	if !reflect.DeepEqual(alone, shared) || !slices.Equal(aloneOutcomes, sharedOutcomes) {
		t.Errorf("the LODs differ; the outcomes are %v and %v", aloneOutcomes, sharedOutcomes)
	}
}
