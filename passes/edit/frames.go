package edit

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Exporters disagree on a bone's own frame: one leaves a scale of 100 above the skeleton, another turns
// every bone's axes. The functions here find, for each bone that a clip drives, the constant transform
// from the rig's frame to the clip file's.

// link is a bone's offset from its parent, as each file has it in the parent's frame. No pose changes it much.
type link struct {
	own, theirs geom.Vec3
	ratio       float64 // of their lengths in the world
}

// frames returns a correction for each node of the rig that has a twin.
func (b *binder) frames(log *diag.Log) ([]geom.Affine, error) {
	own, theirs := b.rig.Rig.RestPose(), b.file.Rig.RestPose()
	var links []link
	for n, twin := range b.twins {
		parent := b.rig.Rig.SourceParent(int32(n))
		if twin == model.None || b.rig.Rig.Nodes[n].Role != model.Joint || parent == model.None || b.twins[parent] == model.None || b.rig.Rig.Nodes[parent].Role != model.Joint {
			continue
		}
		toOwn, ownOK := own[parent].Inverse()
		toTheirs, theirsOK := theirs[b.twins[parent]].Inverse()
		l := link{own: toOwn.Point(own[n].O).Unit(), theirs: toTheirs.Point(theirs[twin].O).Unit()}
		ownLength, theirLength := own[n].O.Sub(own[parent].O).Len(), theirs[twin].O.Sub(theirs[b.twins[parent]].O).Len()
		if ownOK && theirsOK && min(ownLength, theirLength) > 1e-6 {
			l.ratio = theirLength / ownLength
			links = append(links, l)
		}
	}
	warnOfSize(links, log)

	turn := b.commonTurn(links, own, theirs)
	fit := agreement(links, turn)
	samePose := fit < 0.999 && b.restsAgree(own, theirs, nil)
	if fit < 0.8 && !samePose {
		return nil, diag.Errorf("clip has other bone axes", "the clip file's bones have other axes than the rig's, and it was saved in another pose, so they cannot be related").
			Fixf("export the clip and the rig with the same bone axes, or retarget the clip first")
	}
	frames := make([]geom.Affine, len(b.twins))
	for n, twin := range b.twins {
		if twin == model.None {
			continue
		}
		frames[n] = turn.Scale(b.containerRatio(int32(n), own, theirs))
		if toTheirs, ok := theirs[twin].Inverse(); samePose && ok {
			frames[n] = toTheirs.Mul(own[n]).Linear()
		}
	}
	return frames, nil
}

// commonTurn finds a swap of axes that all bones share. A straight chain fits several, and then the
// likeliest is none, and next the one between Y up and Z up.
func (b *binder) commonTurn(links []link, own, theirs model.Pose) geom.Affine {
	best := bestTurn(links)
	if agreement(links, geom.Identity()) >= agreement(links, best)-0.1 {
		best = geom.Identity()
	}
	for _, sign := range []float64{1, -1} {
		up := geom.Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Z: sign}, Z: geom.Vec3{Y: -sign}}
		if agreement(links, up) >= agreement(links, best)-1e-3 && (best != geom.Identity() || b.restsAgree(own, theirs, &up)) {
			return up
		}
	}
	return best
}

func warnOfSize(links []link, log *diag.Log) {
	ratios := make([]float64, len(links))
	for i, l := range links {
		ratios[i] = l.ratio
	}
	if slices.Sort(ratios); len(ratios) > 1 && math.Abs(ratios[len(ratios)/2]-1) > 0.1 {
		log.Warnf("clip has another size", "the clip file's skeleton is %.3g times the size of the rig's, and will stretch the mesh", ratios[len(ratios)/2]).
			Fixf("export it at the rig's scale, or retarget it")
	}
}

// agreement is the mean cosine between the links, once the rig's are turned.
func agreement(links []link, turn geom.Affine) float64 {
	if len(links) == 0 {
		return 1
	}
	total := 0.0
	for _, l := range links {
		total += turn.Direction(l.own).Dot(l.theirs)
	}
	return total / float64(len(links))
}

// bestTurn tries the 24 ways to swap axes.
func bestTurn(links []link) geom.Affine {
	axes := []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, {Y: -1}, {Z: -1}}
	best, bestFit := geom.Identity(), agreement(links, geom.Identity())
	for _, x := range axes {
		for _, y := range axes {
			if turn := (geom.Affine{X: x, Y: y, Z: x.Cross(y)}); bestFit < 0.999 && x.Dot(y) == 0 {
				if fit := agreement(links, turn); fit > bestFit+1e-6 {
					best, bestFit = turn, fit
				}
			}
		}
	}
	return best
}

// restsAgree reports whether both files were saved with their joints in the same places and, if turn is
// given, with axes that differ by it.
func (b *binder) restsAgree(own, theirs model.Pose, turn *geom.Affine) bool {
	box, gap := geom.EmptyBox(), 0.0
	for n, twin := range b.twins {
		if twin == model.None || b.rig.Rig.Nodes[n].Role != model.Joint {
			continue
		}
		box.Add(own[n].O)
		if gap = max(gap, own[n].O.Sub(theirs[twin].O).Len()); turn != nil && theirs[twin].Mul(*turn).TRS().R.Gap(own[n].TRS().R) > 1e-3 {
			return false
		}
	}
	return !box.Empty() && gap <= 1e-3*box.Diagonal()+1e-9
}

// containerRatio compares the scales that the two files leave above a node's part of the skeleton. One
// file may have on its topmost bone what the other has above it.
func (b *binder) containerRatio(n int32, own, theirs model.Pose) float64 {
	top := n
	for ; n != model.None; n = b.rig.Rig.SourceParent(n) {
		if b.twins[n] != model.None {
			top = n
		}
	}
	ratio := func(own, theirs geom.Affine) float64 {
		if a, c := own.Stretch(), theirs.Stretch(); min(a, c) > geom.ZeroScale && math.Abs(a/c-1) > 1e-5 {
			return a / c
		}
		return 1
	}
	twin := b.twins[top]
	whole := ratio(own[b.ownCarriers[top]], theirs[b.theirCarriers[twin]])
	above := ratio(own.Of(b.rig.Rig.Nodes[top].Parent), theirs.Of(b.file.Rig.Nodes[twin].Parent))
	if whole == 1 {
		return 1
	}
	return above
}
