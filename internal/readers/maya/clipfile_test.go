package maya_test

import (
	"testing"

	"github.com/rigbuild/rigbuild/passes/gather"
)

func TestAClipFileKeepsItsPivots(t *testing.T) {
	scene := header + node("transform", "arm", "rp 0 2 0", "sp 0 2 0") + keyed("A", "arm.rz", "1 0 2 90")
	pivots := try(t, scene, gather.Options{ClipsOnly: true}, nil).ok().Details.Pivots
	if len(pivots) != 1 || !near(pivots[0].Point, v(0, 0.02, 0)) {
		t.Errorf("got the pivots %v, want one at a height of 2 cm", pivots)
	}
}

func TestAClipFileKeepsItsBindPose(t *testing.T) {
	// The knee was bound a centimetre above the hip, and has been moved since.
	scene := header + skinned + connect("skin.og[0] bodyShape.i") + `setAttr "knee.t" 1 0 0;`
	g := try(t, scene, gather.Options{ClipsOnly: true}, nil).ok()
	if len(g.Skin.Influences) != 2 {
		t.Fatalf("got %d influences, want 2", len(g.Skin.Influences))
	}
	knee := g.Skin.Influences[1].Node
	if got := g.Rig.BindPose(g.Skin.Influences).Pose[knee].O; !near(got, v(0, 0.01, 0)) {
		t.Errorf("%s was bound at %v", g.Names.Nodes[knee], got)
	}
}
