package optimize

import (
	"iter"
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/internal/lanes"
	"github.com/rigbuild/rigbuild/passes/model"
)

// block is as many samples as are posed at once. Lanes past count repeat the last.
type block struct {
	samples [lanes.Count]int
	count   int
}

// blocks cuts the samples from start to end into blocks.
func blocks(start, end int) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		var b block
		for first := start; first < end; first += lanes.Count {
			b.count = min(lanes.Count, end-first)
			for lane := range b.samples {
				b.samples[lane] = min(first+lane, end-1)
			}
			if !yield(&b) {
				return
			}
		}
	}
}

// sourcePlayer poses the source on one block after another.
type sourcePlayer struct {
	nodes  []playedNode
	moving []*playedNode
	root   playedNode // the parent of what has none
	t, s   lanes.Vec3
	q      lanes.Quat
}

type playedNode struct {
	model.Tracks
	local geom.TRS
	// A node with a track that varies has world. Any other is its base, the world of the nearest such
	// ancestor, times offset, and is posed only if it has a child that needs it.
	world         lanes.Affine
	base          *lanes.Affine
	offset        geom.Affine
	varies, posed bool
	animated      bool
}

// origin is the world of what has no parent. It is never written.
var origin = geom.Identity()

func (p *sourcePlayer) start(clip *model.Clip, nodes []SourceNode) {
	p.nodes = slices.Grow(p.nodes[:0], len(nodes))[:len(nodes)]
	p.moving = p.moving[:0]
	p.root.world.Fill(&origin)
	p.root.base = &p.root.world
	p.root.offset = origin
	for i := range nodes {
		node := &p.nodes[i]
		parent := &p.root
		if nodes[i].Parent != model.None {
			parent = &p.nodes[nodes[i].Parent]
		}
		node.Tracks = clip.Of(nodes[i].Node)
		node.local = node.At(0, nodes[i].Rest)
		node.animated = node.Len() > 1
		node.posed = false
		node.varies = node.animated || parent.varies
		if node.animated {
			node.base = p.worldOf(parent)
			p.moving = append(p.moving, node)
		} else if parent.animated {
			node.base = &parent.world
			node.offset.SetTRS(node.local.T, node.local.R, node.local.S)
		} else {
			node.base = parent.base
			node.offset.SetChild(&parent.offset, node.local.T, node.local.R, node.local.S)
		}
	}
}

// worldOf returns where a node's world transform will be on each frame.
func (p *sourcePlayer) worldOf(node *playedNode) *lanes.Affine {
	switch {
	case node.animated || node.posed:
	case node.offset == origin:
		return node.base
	case node.varies:
		node.posed = true
		p.moving = append(p.moving, node)
	default:
		node.posed = true
		node.world.Fill(&node.offset)
	}
	return &node.world
}

// fold restates a transform in the node's space, and returns the world that it is then relative to.
func (n *playedNode) fold(folded, inNode *geom.Affine) *lanes.Affine {
	if n.animated {
		*folded = *inNode
		return &n.world
	}
	folded.SetMul(&n.offset, inNode)
	return n.base
}

func (p *sourcePlayer) pose(b *block) {
	for _, node := range p.moving {
		if !node.animated {
			node.world.SetMul(node.base, &node.offset)
			continue
		}
		b.pickVectors(&p.t, node.Positions, node.local.T)
		b.pickRotations(&p.q, node.Rotations, node.local.R)
		b.pickVectors(&p.s, node.Scales, node.local.S)
		node.world.SetChild(node.base, &p.t, &p.q, &p.s)
	}
}

func (b *block) pickVectors(out *lanes.Vec3, track []geom.Vec3f, constant geom.Vec3) {
	if len(track) < 2 {
		out.Fill(constant)
		return
	}
	for lane, sample := range &b.samples {
		out.Set(lane, track[sample].Wide())
	}
}

func (b *block) pickRotations(out *lanes.Quat, track []geom.Quatf, constant geom.Quat) {
	if len(track) < 2 {
		out.Fill(constant)
		return
	}
	for lane, sample := range &b.samples {
		out.Set(lane, track[sample].Wide())
	}
}

// exportPlayer plays the kept keys forward, as the format's player will.
type exportPlayer struct {
	*reducer
	bones  []playedBone
	model  playedBone
	moving []*playedBone
	// times are those of the block that is being posed, in frames, and local is one bone's tracks then.
	times lanes.Floats
	local [Kinds]lanes.Quat
}

type playedBone struct {
	world  lanes.Affine
	parent *lanes.Affine
	tracks [Kinds]cursor
	varies bool
	// firstFrameMargin is how far the first frame may lie from where it is measured. A player reaches it
	// through a span that may normalise the stored rotations, or not, depending on the clip before.
	firstFrameMargin float64
}

// cursor plays one track. A position or scale has no W.
type cursor struct {
	keys     []Key // from the start of the current span. With fewer than two, the value is from.
	from, to geom.Quat
	stepped  bool
	bits     Bits
}

func vectorOf(q geom.Quat) geom.Vec3 { return geom.Vec3{X: q.X, Y: q.Y, Z: q.Z} }

func withoutW(v geom.Vec3) geom.Quat { return geom.Quat{X: v.X, Y: v.Y, Z: v.Z} }

// saved returns a track's value in the saved pose, a position or scale with no W.
func (b *Bone) saved(kind Kind) geom.Quat {
	switch kind {
	case Position:
		return withoutW(b.Local.T)
	case Scale:
		return withoutW(b.Local.S)
	}
	return b.Local.R
}

// SavedKey returns a key that holds a track in the saved pose.
func (b *Bone) SavedKey(kind Kind) Key { return Key{Value: geom.Vec4f(b.saved(kind).Narrow())} }

func (p *exportPlayer) bone(b int32) *playedBone {
	if b == model.None {
		return &p.model
	}
	return &p.bones[b]
}

// start rewinds to the first frame, and poses the bones that never move.
func (p *exportPlayer) start(r *reducer) {
	p.reducer = r
	p.model.world.Fill(&origin)
	p.moving = p.moving[:0]
	p.bones = sized(p.bones, len(r.plan.Bones))
	for b := range p.bones {
		bone := &r.plan.Bones[b]
		own := &p.bones[b]
		parent := p.bone(bone.Parent)
		own.parent = &parent.world
		own.varies = parent.varies
		own.firstFrameMargin = parent.firstFrameMargin
		for kind := range Kinds {
			p.rewind(&own.tracks[kind], b, kind)
			own.varies = own.varies || len(own.tracks[kind].keys) > 1
		}
		if bone.Moving(Rotation) {
			q := own.tracks[Rotation].from
			own.firstFrameMargin += float64(2 * math.Abs(q.Dot(q)-1) * vectorOf(q).Len() * r.bones[b].weight[Rotation])
		}
		if own.varies {
			p.moving = append(p.moving, own)
		} else {
			p.poseBone(own)
		}
	}
}

func (p *exportPlayer) rewind(c *cursor, bone int, kind Kind) {
	track := TrackIndex(bone, kind)
	c.keys = p.kept.Of(track)
	if len(c.keys) == 0 {
		c.from = p.stored(p.plan.Bones[bone].saved(kind), kind, Float32)
		return
	}
	c.bits = bitsAt(p.bits, track)
	c.from = p.stored(c.keys[0].Rotation(), kind, c.bits)
	if len(c.keys) > 1 {
		c.to = p.stored(c.keys[1].Rotation(), kind, c.bits)
		_, c.stepped = slices.BinarySearch(p.stepped, track)
	}
}

func (p *exportPlayer) stored(value geom.Quat, kind Kind, bits Bits) geom.Quat {
	if bits != Float32 {
		return p.profile.Packing.round(value, kind, bits)
	}
	if kind == Rotation {
		return p.profile.StoreRotation(value)
	}
	return withoutW(p.grids[kind].Store(vectorOf(value)))
}

// pose takes blocks in the order of their times.
func (p *exportPlayer) pose(b *block) {
	for lane, sample := range b.samples {
		p.times[lane] = p.timeline.sampleTime(sample)
	}
	for _, bone := range p.moving {
		p.poseBone(bone)
	}
}

func (p *exportPlayer) poseBone(bone *playedBone) {
	for kind := range Kinds {
		if c := &bone.tracks[kind]; len(c.keys) > 1 {
			p.play(c, kind)
		} else {
			p.local[kind].Fill(c.from)
		}
	}
	bone.world.SetChild(bone.parent, &p.local[Position].Vec3, &p.local[Rotation], &p.local[Scale].Vec3)
}

// play puts the values of a track that varies in local.
func (p *exportPlayer) play(c *cursor, kind Kind) {
	out := &p.local[kind]
	start, end := p.timeline.keyTime(&c.keys[0]), p.timeline.keyTime(&c.keys[1])
	for lane, time := range &p.times {
		// The player reaches a key through its span, so the value there is normalised as the span's are.
		for time > end && len(c.keys) > 2 {
			c.keys = c.keys[1:]
			c.from = c.to
			c.to = p.stored(c.keys[1].Rotation(), kind, c.bits)
			start, end = end, p.timeline.keyTime(&c.keys[1])
		}
		t := (time - start) / (end - start)
		if c.stepped {
			t = math.Floor(t)
		}
		switch {
		case time == 0:
			out.Set(lane, c.from)
		case kind != Rotation:
			out.Set(lane, c.from.Add(c.to.Sub(c.from).Scale(t)))
		case math.Abs(c.from.X) == math.Abs(c.to.X) && c.from == c.to.Near(c.from): // one stored value is used as it is
			out.Set(lane, c.from)
		default:
			out.Set(lane, p.profile.Turn(c.from, c.to, t))
		}
	}
}
