package lod

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// sheet is a grid of cells × cells squares over the unit square in x and y, facing +z, on one still node.
// Its UVs are its x and y.
func sheet(cells int, height func(x, y float32) float32) *Input {
	var vertices model.Vertices
	var indices []uint32
	for row := range cells + 1 {
		for column := range cells + 1 {
			x, y := float32(column)/float32(cells), float32(row)/float32(cells)
			vertices.Positions = append(vertices.Positions, geom.Vec3f{X: x, Y: y, Z: height(x, y)})
			vertices.Normals = append(vertices.Normals, geom.Vec3f{Z: 1})
			vertices.UVs = append(vertices.UVs, geom.Vec2f{X: x, Y: y})
			if v, above := uint32(row*(cells+1)+column), uint32(cells+1); row < cells && column < cells {
				indices = append(indices, v, v+1, v+above+1, v, v+above+1, v+above)
			}
		}
	}
	rig := &model.Rig{Nodes: []model.Node{{Rest: geom.NoTRS(), Parent: model.None}}}
	return &Input{
		Geometry: &model.Geometry{Meshes: []model.Mesh{{Positions: vertices.Positions, Streams: vertices.Streams(), Indices: indices}}},
		Skin: &model.Skin{
			Influences: []model.Influence{{Matrix: geom.Identity()}},
			Meshes:     []model.MeshSkin{{Weights: []model.Weights{{Weight: [4]float32{1}}}}},
		},
		Rig:   rig,
		Poses: []Pose{savedPose(rig)},
		UVs:   true,
	}
}

func level(_, _ float32) float32 { return 0 }

func waves(x, y float32) float32 {
	return float32(0.05 * math.Sin(9*float64(x)) * math.Cos(7*float64(y)))
}

// simplified returns the one mesh of a new LOD.
func simplified(t *testing.T, in *Input, level Level) (model.Mesh, Outcome) {
	t.Helper()
	in.Levels = []Level{level}
	geometry, skin, outcomes := Generate(in)
	if len(geometry.Meshes) != 2 || len(skin.Meshes) != 2 || geometry.Meshes[1].LOD != 1 {
		t.Fatalf("got %d meshes and %d skins, want 2 of each", len(geometry.Meshes), len(skin.Meshes))
	}
	return geometry.Meshes[1], outcomes[0]
}

// facing returns the area of the triangles seen from +z, and the count of those that face away.
func facing(mesh model.Mesh) (area float64, flipped int) {
	for corners := range slices.Chunk(mesh.Indices, 3) {
		z := triangle(corners).normal(mesh.Positions).Z
		area += z / 2
		if z < 0 {
			flipped++
		}
	}
	return area, flipped
}

func TestAFlatSheetBecomesItsFourCorners(t *testing.T) {
	mesh, outcome := simplified(t, sheet(8, level), Level{Distance: model.Length{Value: 1e-5}})
	area, _ := facing(mesh)
	if outcome.Triangles != 2 || len(mesh.Positions) != 4 || area != 1 {
		t.Errorf("got %d triangles on %v with area %g, want the unit square", outcome.Triangles, mesh.Positions, area)
	}
}

func TestAHingeKeepsTheVerticesThatItBendsAt(t *testing.T) {
	// The sheet is flat as saved. All beyond x = 0.5 follows a joint there, which a pose turns by 90 degrees.
	in := sheet(8, level)
	in.Rig.Nodes = append(in.Rig.Nodes, model.Node{Rest: geom.Translation(geom.Vec3{X: 0.5}).TRS(), Role: model.Joint})
	in.Skin.Influences = append(in.Skin.Influences, model.Influence{Matrix: geom.Translation(geom.Vec3{X: -0.5}), Node: 1})
	in.Skin.Meshes[0].Weights = nil
	for _, position := range in.Geometry.Meshes[0].Positions {
		w := model.Weights{Weight: [4]float32{1}}
		if position.X > 0.5 {
			w.Influence[0] = 1
		}
		in.Skin.Meshes[0].Weights = append(in.Skin.Meshes[0].Weights, w)
	}
	bending := BendingNodes(in.Rig, in.Skin)
	if !slices.Equal(bending, []int32{1}) {
		t.Fatalf("the bending nodes are %v, want only the joint", bending)
	}
	clip := &model.Clip{Frames: 1, Rate: 30}
	tracks := []model.Tracks{{}, {Rotations: []geom.Quatf{geom.Euler(geom.Vec3{Y: 90}, geom.XYZ).Narrow()}}}
	clip.SetTracks(2, func(node int) *model.Tracks { return &tracks[node] })

	for name, ofClips := range map[string][]Pose{"with a clip": SamplePoses(clip, in.Rig, bending), "with none": nil} {
		in.Poses = ChoosePoses(in.Rig, bending, ofClips)
		mesh, outcome := simplified(t, in, Level{Share: 12.0 / 128})
		for _, want := range []geom.Vec3f{{X: 0.5}, {X: 0.5, Y: 1}} {
			if !slices.Contains(mesh.Positions, want) {
				t.Errorf("%s: the end of the hinge at %v is not among %v", name, want, mesh.Positions)
			}
		}
		if outcome.Distance > 0.02 { // without the hinge, 90 degrees would cost 0.35
			t.Errorf("%s: the LOD is %g away", name, outcome.Distance)
		}
	}
}

func TestAMorphTargetKeepsItsVertices(t *testing.T) {
	in := sheet(8, level)
	const middle = 40
	lift := model.Delta{Position: geom.Vec3f{Z: 0.3}}
	in.Geometry.Meshes[0].Morphs = model.MorphRange{End: 1}
	in.Geometry.Meshes[0].Deltas = model.NewDeltas(81, []model.VertexDelta{{Vertex: middle, Delta: lift}})
	mesh, outcome := simplified(t, in, Level{Share: 0.25})
	if !slices.Equal(mesh.Deltas.Values, []model.Delta{lift}) || outcome.Distance > 1e-3 {
		t.Errorf("the deltas are %v, and the distance %g; want the one delta, and no distance", mesh.Deltas.Values, outcome.Distance)
	}
}

// unweld gives each corner a vertex of its own, and lets change alter each triangle's copy.
func unweld(in *Input, change func(mesh *model.Mesh, corners []uint32)) {
	mesh := &in.Geometry.Meshes[0]
	own := make([]uint32, len(mesh.Indices))
	for i := range own {
		own[i] = uint32(i)
	}
	*mesh = mesh.Pick(mesh.Indices, own)
	for corners := range slices.Chunk(own, 3) {
		change(mesh, corners)
	}
}

func TestNoTriangleCrossesASeamAndNoneTears(t *testing.T) {
	in := sheet(16, waves)
	unweld(in, func(mesh *model.Mesh, corners []uint32) {
		if triangle(corners).centre(mesh.Positions).X > 0.5 {
			for _, v := range corners {
				mesh.UVs(0)[v].X += 10
			}
		}
	})
	mesh, _ := simplified(t, in, Level{Share: 0.15})
	edges := map[[2]geom.Vec3f]bool{}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		for i, v := range corners {
			next := corners[(i+1)%3]
			edges[[2]geom.Vec3f{mesh.Positions[v], mesh.Positions[next]}] = true
			if math.Abs(float64(mesh.UVs(0)[v].X-mesh.UVs(0)[next].X)) > 1 {
				t.Errorf("an edge runs from %v to %v in the texture", mesh.UVs(0)[v], mesh.UVs(0)[next])
			}
		}
	}
	onRim := func(p geom.Vec3f) bool { return p.X == 0 || p.X == 1 || p.Y == 0 || p.Y == 1 }
	for edge := range edges {
		if !edges[[2]geom.Vec3f{edge[1], edge[0]}] && (!onRim(edge[0]) || !onRim(edge[1])) {
			t.Errorf("the edge %v is open", edge)
		}
	}
}

func TestAFlatShadedModelSimplifiesAndStaysFlatShaded(t *testing.T) {
	in := sheet(16, waves)
	unweld(in, func(mesh *model.Mesh, corners []uint32) {
		for _, v := range corners {
			mesh.Normals()[v] = triangle(corners).normal(mesh.Positions).Unit().Narrow()
			mesh.UVs(0)[v] = geom.Vec2f{X: float32(corners[0])} // as on a palette
		}
	})
	mesh, outcome := simplified(t, in, Level{Share: 0.25})
	if outcome.Triangles > 128 {
		t.Errorf("%d triangles are left of 512, want 128", outcome.Triangles)
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		face := triangle(corners).normal(mesh.Positions).Unit()
		if normal := mesh.Normals()[corners[0]].Wide(); normal.Dot(face) < 0.9999 {
			t.Errorf("a face along %v has the normal %v", face, normal)
		}
	}
}

func TestInstancesShareTheirLODAndCountInTheBudget(t *testing.T) {
	in := sheet(8, waves)
	instance := in.Geometry.Meshes[0]
	instance.InstanceOf = 1
	instance.Shape = 1
	in.Geometry.Meshes = append(in.Geometry.Meshes, instance)
	in.Skin.Meshes = append(in.Skin.Meshes, in.Skin.Meshes[0])
	in.Levels = []Level{{Share: 0.5}}
	geometry, _, outcomes := Generate(in)
	if len(geometry.Meshes) != 4 || geometry.Original(3) != 2 || geometry.Meshes[3].Shape != 1 {
		t.Fatalf("the last of %d meshes is no instance of the one before", len(geometry.Meshes))
	}
	if own := len(geometry.Meshes[2].Indices) / 3; own > 64 || outcomes[0].Triangles != 2*own {
		t.Errorf("each instance has %d triangles of 128, and both %d", own, outcomes[0].Triangles)
	}
}

func posed(mesh model.Mesh) *posedMesh {
	var triangles []triangle
	for corners := range slices.Chunk(mesh.Indices, 3) {
		triangles = append(triangles, triangle(corners))
	}
	return posedMeshes(newTopology(triangles, len(mesh.Positions)), [][]geom.Vec3f{mesh.Positions})[0]
}

// distanceTo tries every triangle.
func distanceTo(mesh *posedMesh, p geom.Vec3) float64 {
	best := math.Inf(1)
	for index := range mesh.triangles {
		found, _ := mesh.nearestOn(uint32(index), p)
		best = min(best, found.squared)
	}
	return math.Sqrt(best)
}

// farthest returns the largest distance of a vertex from another mesh.
func farthest(from, to model.Mesh) (worst float64) {
	mesh := posed(to)
	for _, position := range from.Positions {
		worst = max(worst, distanceTo(mesh, position.Wide()))
	}
	return worst
}

func TestRandomTerrainsKeepTheInvariants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		roughness := 0.01 * random.Float32()
		in := sheet(6+random.IntN(10), func(x, y float32) float32 { return waves(x, y) + roughness*random.Float32() })
		original := in.Geometry.Meshes[0]
		positions := slices.Clone(original.Positions)
		asked := Level{Share: 0.1 + 0.8*random.Float64()}
		mesh, outcome := simplified(t, in, asked)
		if want := int(asked.Share * float64(len(original.Indices)/3)); len(mesh.Indices)/3 > want || len(mesh.Indices)/3 < want-2 {
			t.Errorf("got %d triangles, want %d", len(mesh.Indices)/3, want)
		}
		if area, flipped := facing(mesh); flipped > 0 || math.Abs(area-1) > 0.02 {
			t.Errorf("%d triangles are flipped, and the area is %g", flipped, area)
		}
		if found := max(farthest(original, mesh), farthest(mesh, original)); found > outcome.Distance+1e-6 {
			t.Errorf("a vertex is %g away, and %g was stated", found, outcome.Distance)
		}
		if again, _ := simplified(t, in, asked); !reflect.DeepEqual(mesh, again) || !slices.Equal(positions, original.Positions) {
			t.Error("a second run gave another mesh, or the input was changed")
		}
	}
}

func TestADenseModelMeetsADistance(t *testing.T) {
	in := sheet(230, waves)
	mesh, outcome := simplified(t, in, Level{Distance: model.Length{Value: 0.002}})
	// A chord of length h is off by at most h²/8 times the curvature, here about 6.5, so a grid of 20 × 20 cells would do.
	if outcome.Triangles > 1600 || outcome.Distance > 0.002 {
		t.Errorf("got %d triangles at a distance of %g", outcome.Triangles, outcome.Distance)
	}
	some := model.Mesh{Positions: in.Geometry.Meshes[0].Positions[20000:21000]}
	if found := farthest(some, mesh); found > outcome.Distance+1e-6 {
		t.Errorf("a vertex is %g away, and %g was stated", found, outcome.Distance)
	}
}

func TestAnAbsorbedQuadricKeepsItsPlane(t *testing.T) {
	// The plane x + y = 0 through one point, with weight 2, seen from a point at (1, 0, 5).
	plane := quadric{diagonal: geom.Vec3f{X: 1, Y: 1}, across: geom.Vec3f{X: 1}}
	var moved quadric
	moved.absorb(&plane, geom.Vec3{X: 1, Z: 5})
	if got := moved.at(geom.Vec3{Y: 2}); got != 9 {
		t.Errorf("at (1, 2, 5) the sum is %g, want (1 + 2)² = 9", got)
	}
}

func BenchmarkDense(b *testing.B) {
	in := sheet(500, waves)
	in.Poses = slices.Repeat(in.Poses, 3)
	in.Levels = []Level{{Share: 0.5}}
	for b.Loop() {
		Generate(in)
	}
}
