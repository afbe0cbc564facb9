package retarget

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// state is a pose in the world. turn and size are changes from the reference pose.
type state struct {
	at   []geom.Vec3
	turn []geom.Quat
	size []float64
}

func newState(nodes int) state {
	return state{make([]geom.Vec3, nodes), make([]geom.Quat, nodes), make([]float64, nodes)}
}

// sourcePlayer poses the source.
type sourcePlayer struct {
	state
	rig      *model.Rig
	clip     *model.Clip
	facing   geom.Quat
	carriers []int32
	centres  []model.Pivot
	pose     model.Pose
	// reference is the reference pose, with each turn as the inverse of the node's rotation.
	reference state
}

func newSourcePlayer(rig *model.Rig, clip *model.Clip, m *Map) *sourcePlayer {
	if len(m.SourceTips) > 0 {
		rig = &model.Rig{Nodes: slices.Concat(rig.Nodes, m.SourceTips)}
	}
	count := len(rig.Nodes)
	s := &sourcePlayer{
		state: newState(count), reference: newState(count),
		rig: rig, clip: clip, facing: m.Facing, carriers: rig.Carriers(), centres: m.SourceCentres, pose: rig.RestPose(),
	}
	for n, carrier := range s.carriers {
		s.reference.at[n] = m.Reference[n].At
		s.reference.turn[n] = m.Reference[n].Rotation.Inverse()
		s.reference.size[n] = s.pose[carrier].TRS().S.MaxAbs()
	}
	return s
}

// sourceNodes is a part of the source. Only positions are found for the nodes that are not turned, which is much quicker.
type sourceNodes struct{ order, turned []int32 }

// needs returns the part that must be posed to know the positions of some nodes, and the turns and sizes of others.
func (s *sourcePlayer) needs(placed, turned []int32) sourceNodes {
	turned = slices.DeleteFunc(turned, func(n int32) bool { return n == none })
	slices.Sort(turned)
	turned = slices.Compact(turned)
	var carriers []int32
	for _, n := range slices.Concat(placed, turned) {
		carriers = append(carriers, s.carriers[n])
	}
	return sourceNodes{s.rig.WithAncestors(carriers), turned}
}

func (s *sourcePlayer) play(sample int, nodes sourceNodes) {
	s.clip.Pose(s.rig, nodes.order, sample, s.pose)
	for _, n := range nodes.order {
		s.at[n] = s.facing.Rotate(s.pose[n].O)
	}
	for _, pivot := range s.centres {
		s.at[pivot.Node] = s.facing.Rotate(s.pose[pivot.Node].Point(pivot.Point))
	}
	for _, n := range nodes.turned {
		world := s.pose[s.carriers[n]].TRS()
		s.turn[n] = s.facing.Mul(world.R).Mul(s.reference.turn[n])
		s.size[n] = 1
		if s.reference.size[n] > geom.ZeroScale {
			s.size[n] = world.S.MaxAbs() / s.reference.size[n]
		}
	}
}

// player poses the target.
type player struct {
	*Map
	state
	source *sourcePlayer
	// toHips is the part of Order that places the body's hips.
	toHips []int32
	// floor is the height of the clip's floor, over the one that the map assumes.
	floor float64
	// solved marks the nodes whose turn is not their leader's.
	solved []bool
	steps  []footsteps
	// shifts moves the body on each frame, and shift is the current one.
	shifts []geom.Vec3
	shift  geom.Vec3
	goals  []goal
	points []geom.Vec3
	// copied holds the turns of a limb before IK.
	copied []geom.Quat
}

// Clip restates a clip of the source for the target. The rigs are those that the map was made from.
func (m *Map) Clip(clip *model.Clip, target, source *model.Rig) *model.Clip {
	playing := newSourcePlayer(source, clip, m)
	p := &player{
		Map: m.rolled(playing), state: newState(len(m.Bones)), source: playing,
		solved: make([]bool, len(m.Bones)), goals: make([]goal, len(m.Limbs)),
	}
	if m.Body.Pelvis != none {
		p.toHips = p.orderToHips(nil)
	}
	p.findFootsteps(clip)
	sources := p.sourcesOf(m.Order)
	out := newRecorder(m, target, clip.Samples())
	for sample := range clip.Samples() {
		p.source.play(sample, sources)
		if p.shifts != nil {
			p.shift = atTime(p.shifts, clip.Time(sample))
		}
		p.follow(m.Order)
		if len(m.Limbs)+len(m.Twists) > 0 {
			p.solveLimbs(clip.Time(sample))
			p.spreadTwists()
			p.place(m.Order)
		}
		out.add(&p.state)
	}
	return out.clip(clip)
}

// sourcesOf returns the part of the source that must be posed to pose some of the target's nodes.
func (p *player) sourcesOf(order []int32) sourceNodes {
	var turned []int32
	for _, n := range order {
		bone := &p.Bones[n]
		turned = append(turned, bone.From, bone.To)
		if bone.Move == Sliding {
			turned = append(turned, p.source.rig.SourceParent(bone.From))
		}
	}
	placed := slices.Clone(p.Body.SourceHips)
	for i := range p.Limbs {
		placed = append(placed, p.Limbs[i].SourceHip, p.Limbs[i].SourceTip)
	}
	return p.source.needs(placed, turned)
}

// follow turns the bones as the source's are turned, and carries the body.
func (p *player) follow(order []int32) {
	for _, n := range order {
		bone := &p.Bones[n]
		p.solved[n] = bone.From != none
		if bone.From == none {
			continue
		}
		turn := p.source.turn[bone.From]
		if bone.To != none {
			turn = turn.Slerp(p.source.turn[bone.To], bone.Share)
		}
		turn = turn.Mul(bone.Align)
		if bone.Level > 0 {
			turn = turn.Slerp(rollOf(turn, up), bone.Level)
		}
		p.turn[n] = turn
	}
	body := &p.Body
	if body.Pelvis == none {
		p.place(order)
		return
	}
	p.at[body.Pelvis] = geom.Vec3{}
	p.place(p.toHips)
	p.at[body.Pelvis] = p.hipsGoal().Sub(centre(p.at, body.Hips))
	p.place(order)
}

// hipsGoal scales the height of the hips by that of the two creatures, and a jump by the ratio of their legs.
func (p *player) hipsGoal() geom.Vec3 {
	body := &p.Body
	travel := centre(p.source.at, body.SourceHips).Sub(body.SourceOrigin)
	rise := travel.Y - p.floor
	jump := max(rise, 0)
	for i := range p.Limbs {
		if l := &p.Limbs[i]; l.Planted {
			jump = min(jump, max(p.lift(l), 0))
		}
	}
	goal := body.Origin.Add(level(travel).Scale(p.Scale)).Add(p.shift)
	goal.Y += float64((rise-jump)*body.HeightScale) + float64(jump*p.Scale)
	return goal
}

// place positions all but the pelvis from their leaders, and turns those that nothing else has.
func (p *player) place(order []int32) {
	source := p.source
	for _, n := range order {
		bone := &p.Bones[n]
		turn := geom.NoRotation()
		at, size := bone.At, 1.0
		if leader := bone.Leader; leader != none {
			turn = p.turn[leader]
			size = p.size[leader]
			at = p.at[leader].Add(turn.Rotate(bone.At.Sub(p.Bones[leader].At)).Scale(size))
		}
		switch from := bone.From; bone.Move {
		case Sliding:
			at = at.Add(source.slide(from).Scale(p.Scale))
			size = source.size[from]
		case Free:
			at = bone.At.Add(source.at[from].Sub(source.reference.at[from]).Scale(p.Scale))
		case Placed:
			at = source.at[from].Scale(p.Scale)
			size = source.size[from]
		}
		if !p.solved[n] {
			p.turn[n] = turn
		}
		if n != p.Body.Pelvis {
			p.at[n] = at
		}
		p.size[n] = size
	}
}

// slide returns how far a node is from where its parent alone would put it.
func (s *sourcePlayer) slide(n int32) geom.Vec3 {
	parent := s.rig.SourceParent(n)
	if parent == none {
		return s.at[n].Sub(s.reference.at[n])
	}
	offset := s.turn[parent].Rotate(s.reference.at[n].Sub(s.reference.at[parent])).Scale(s.size[parent])
	return s.at[n].Sub(s.at[parent]).Sub(offset)
}

func (p *player) spreadTwists() {
	for _, twist := range p.Twists {
		segment := p.turn[twist.Segment]
		roll := rollOf(segment.Inverse().Mul(p.turn[twist.Other]), twist.Axis)
		p.turn[twist.Bone] = segment.Mul(geom.NoRotation().Slerp(roll, twist.Share))
		p.solved[twist.Bone] = true
	}
}
