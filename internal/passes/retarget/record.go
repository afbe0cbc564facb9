package retarget

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// recorder turns poses in the world into the target's tracks.
type recorder struct {
	bones  []Bone
	rig    *model.Rig
	nodes  []recorded
	tracks []model.Tracks
}

// recorded is a node that can move, with its parent's frame in the reference pose.
type recorded struct {
	node, parent int32
	rotation     geom.Quat
	toParent     geom.Affine
}

func newRecorder(m *Map, rig *model.Rig, samples int) *recorder {
	r := &recorder{bones: m.Bones, rig: rig, tracks: make([]model.Tracks, len(rig.Nodes))}
	turned := make([]bool, len(m.Bones))
	for _, twist := range m.Twists {
		turned[twist.Bone] = true
	}
	for _, l := range m.Limbs {
		for _, n := range l.Joints {
			turned[n] = true
		}
	}
	reference := make(model.Pose, len(m.Bones))
	for n, node := range rig.Nodes {
		bone := &m.Bones[n]
		reference.Set(int32(n), node.Parent, bone.Rest)
		reattached := bone.Leader != node.Parent
		if bone.From == none && !turned[n] && !reattached {
			r.tracks[n].Append(bone.Rest)
			continue
		}
		parent := reference.Of(node.Parent)
		toParent, _ := parent.Inverse()
		r.nodes = append(r.nodes, recorded{int32(n), node.Parent, parent.TRS().R, toParent})
		tracks := &r.tracks[n]
		tracks.Rotations = make([]geom.Quatf, 0, samples)
		if bone.Move != Rigid || reattached || int32(n) == m.Body.Pelvis {
			tracks.Positions = make([]geom.Vec3f, 0, samples)
			tracks.Scales = make([]geom.Vec3f, 0, samples)
		}
	}
	return r
}

// negligible is the share of a length or a scale, or the angle, below which a change is the rounding of the source's floats.
const negligible = 1e-5

func (r *recorder) add(pose *state) {
	for i := range r.nodes {
		node := &r.nodes[i]
		n := node.node
		bone, tracks := &r.bones[n], &r.tracks[n]
		unturn := geom.NoRotation()
		origin, size := geom.Vec3{}, 1.0
		offset := bone.At
		if node.parent != none {
			unturn = pose.turn[node.parent].Inverse()
			origin = pose.at[node.parent]
			size = pose.size[node.parent]
			offset = offset.Sub(r.bones[node.parent].At)
		}
		local := bone.Rest
		if turn := unturn.Mul(pose.turn[n]); turn.Gap(geom.NoRotation()) > negligible {
			local.R = node.rotation.Inverse().Mul(turn).Mul(node.rotation).Mul(local.R).Unit()
		}
		if len(tracks.Rotations) > 0 {
			local.R = local.R.Near(last(tracks.Rotations).Wide())
		}
		tracks.Rotations = append(tracks.Rotations, local.R.Narrow())
		if tracks.Positions == nil {
			continue
		}
		if size > geom.ZeroScale {
			moved := unturn.Rotate(pose.at[n].Sub(origin)).Scale(1 / size).Sub(offset)
			if moved.Len() > negligible*offset.Len() {
				local.T = local.T.Add(node.toParent.Direction(moved))
			}
			if scale := pose.size[n] / size; math.Abs(scale-1) > negligible {
				local.S = local.S.Scale(scale)
			}
		}
		tracks.Positions = append(tracks.Positions, local.T.Narrow())
		tracks.Scales = append(tracks.Scales, local.S.Narrow())
	}
}

// clip returns the tracks with the timing of the source's clip.
func (r *recorder) clip(source *model.Clip) *model.Clip {
	for n := range r.tracks {
		saved := r.rig.Nodes[n].Rest
		t := &r.tracks[n]
		t.Positions = unlessSaved(t.Positions, saved.T.Narrow())
		t.Rotations = unlessSaved(t.Rotations, saved.R.Narrow())
		t.Scales = unlessSaved(t.Scales, saved.S.Narrow())
	}
	out := source.WithoutTracks()
	out.SetTracks(len(r.tracks), func(n int) *model.Tracks { return &r.tracks[n] })
	return out
}

func unlessSaved[T comparable](track []T, saved T) []T {
	track = model.Shorten(track)
	if len(track) == 1 && track[0] == saved {
		return nil
	}
	return track
}
