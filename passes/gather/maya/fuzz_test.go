package maya_test

import (
	"testing"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather"
)

func FuzzRead(f *testing.F) {
	curve := node("transform", "path") + node("nurbsCurve", "path|pathShape", `cc -type "nurbsCurve" 2 1 0 no 3 4 0 0 1 1 3 1 0 0 1 3 0 1 3 6`)
	for _, seed := range []string{
		skinned + connect("skin.og[0] bodyShape.i") + keyed("A", "hip.rz", "1 0 3 90", "pst 4", "wgt yes", "kox[0] 1") + playback(1, 5),
		built("polyCylinder;cuv 3;sa 3;sc 2", "polySoftEdge;a 9", `deleteComponent;dc 1 "f[1:2]"`, "polyNormal", "polyColorPerVertex;vclr[0].vxal 1", "polySubdFace", "polyTriangulate"),
		built("polyUnite", `blendShape;w[0] 1;it[0].itg[0].iti[6000].ipt 1 1 1 1 1;it[0].itg[0].iti[6000].ict 1 "vtx[1]"`) + triangle("it|a") + connect("a.o n0.ip[0]"),
		leg + handle("ikRPsolver", "hip", "knee", "foot", "t 1 2 3") + node("transform", "a") + constrain("parent", "a", []string{"knee", "hip"}),
		leg + curve + handle("ikSplineSolver", "hip", "knee", "foot", "dtce yes", "dwut 2") + connect("pathShape.ws ik.ic"),
		reference("r", "rig.ma") + edits("rRN", `0 "r:knee" "r:body" "-s -r"`, `2 "r:hip" "tx" " 1"`, `5 4 "rRN" "r:hip.ry" "rRN.placeHolderList[1]" ""`) + keyed("A", "rRN.phl[1]", "1 0 2 9"),
		prop + shader("red") + node("transform", "b") + `parent -add "propShape" "b";` + connect("|b|propShape.iog.og[0] redSG.dsm -na"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if g := try(t, text, gather.Options{FPS: 1, ExcludeMaterialsSet: true}, files{"rig.ma": rigFile}); g.err != nil {
			if m := diag.From(g.err); m.Fix == "" || m.Cause == "reader fault" {
				t.Errorf("unhelpful error: %v", g.err)
			}
		}
	})
}
