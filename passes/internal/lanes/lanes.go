// Package lanes holds transforms on several frames side by side, so that one vector instruction serves them all.
//
// Each operation has plain Go for one lane, and vector code that gives the same bits.
package lanes

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
)

// Count is the number of lanes.
const Count = 4

// Floats is a number in each lane.
type Floats [Count]float64

// Vec3 is a geom.Vec3 in each lane.
type Vec3 struct{ X, Y, Z Floats }

// At returns one lane.
func (v *Vec3) At(lane int) geom.Vec3 { return geom.Vec3{X: v.X[lane], Y: v.Y[lane], Z: v.Z[lane]} }

// Set replaces one lane.
func (v *Vec3) Set(lane int, value geom.Vec3) {
	v.X[lane], v.Y[lane], v.Z[lane] = value.X, value.Y, value.Z
}

// Fill replaces every lane.
func (v *Vec3) Fill(value geom.Vec3) {
	v.X.Fill(value.X)
	v.Y.Fill(value.Y)
	v.Z.Fill(value.Z)
}

// Fill replaces every lane.
func (f *Floats) Fill(value float64) { *f = Floats{value, value, value, value} }

// Quat is a geom.Quat in each lane.
type Quat struct {
	Vec3
	W Floats
}

// Set replaces one lane.
func (q *Quat) Set(lane int, value geom.Quat) {
	q.X[lane], q.Y[lane], q.Z[lane], q.W[lane] = value.X, value.Y, value.Z, value.W
}

// Fill replaces every lane.
func (q *Quat) Fill(value geom.Quat) {
	q.X.Fill(value.X)
	q.Y.Fill(value.Y)
	q.Z.Fill(value.Z)
	q.W.Fill(value.W)
}

// Affine is a geom.Affine in each lane.
type Affine struct{ X, Y, Z, O Vec3 }

// At returns one lane.
func (m *Affine) At(lane int) geom.Affine {
	return geom.Affine{X: m.X.At(lane), Y: m.Y.At(lane), Z: m.Z.At(lane), O: m.O.At(lane)}
}

// Set replaces one lane.
func (m *Affine) Set(lane int, value *geom.Affine) {
	m.X.Set(lane, value.X)
	m.Y.Set(lane, value.Y)
	m.Z.Set(lane, value.Z)
	m.O.Set(lane, value.O)
}

// Fill replaces every lane.
func (m *Affine) Fill(value *geom.Affine) {
	m.X.Fill(value.X)
	m.Y.Fill(value.Y)
	m.Z.Fill(value.Z)
	m.O.Fill(value.O)
}

// SetMul is as geom.Affine's, with one b for all lanes. m may not be a.
func (m *Affine) SetMul(a *Affine, b *geom.Affine) {
	if hasAVX {
		mulAVX(m, a, b)
		return
	}
	for lane := range Count {
		var product geom.Affine
		product.SetMul(new(a.At(lane)), b)
		m.Set(lane, &product)
	}
}

// SetChild is as geom.Affine's. m may not be parent.
func (m *Affine) SetChild(parent *Affine, t *Vec3, q *Quat, s *Vec3) {
	if hasAVX {
		childAVX(m, parent, t, q, s)
		return
	}
	for lane := range Count {
		var child geom.Affine
		rotation := geom.Quat{X: q.X[lane], Y: q.Y[lane], Z: q.Z[lane], W: q.W[lane]}
		child.SetChild(new(parent.At(lane)), t.At(lane), rotation, s.At(lane))
		m.Set(lane, &child)
	}
}

// SetCubeGap sets f to the farthest that two transforms take a point of the cube (±1, ±1, ±1) apart.
func (f *Floats) SetCubeGap(a, b *Affine) {
	if hasAVX {
		cubeGapAVX(f, a, b)
		return
	}
	for lane := range Count {
		gap := a.At(lane).Sub(b.At(lane))
		f[lane] = gap.CubeReach()
	}
}

// SetBallGap sets f to share·|D·centre| + lever·|D|, where D is a less b, and |D| is the Frobenius norm of its linear part.
func (f *Floats) SetBallGap(a, b *Affine, centre *geom.Vec3, share, lever float64) {
	if hasAVX {
		ballGapAVX(f, a, b, centre, share, lever)
		return
	}
	for lane := range Count {
		gap := a.At(lane).Sub(b.At(lane))
		atCentre := gap.Point(*centre)
		moved := float64(float64(share*share) * atCentre.Dot(atCentre))
		turned := float64(float64(lever*lever) * (gap.X.Dot(gap.X) + gap.Y.Dot(gap.Y) + gap.Z.Dot(gap.Z)))
		f[lane] = math.Sqrt(moved) + math.Sqrt(turned)
	}
}

// Box is a geom.Box in each lane.
type Box struct{ Min, Max Vec3 }

// Fill replaces every lane.
func (b *Box) Fill(value geom.Box) {
	b.Min.Fill(value.Min)
	b.Max.Fill(value.Max)
}

func (b *Box) at(lane int) geom.Box { return geom.Box{Min: b.Min.At(lane), Max: b.Max.At(lane)} }

// AddCube grows the box to hold m's image of the cube (±1, ±1, ±1).
func (b *Box) AddCube(m *Affine) {
	if hasAVX {
		addCubeAVX(b, m)
		return
	}
	for lane := range Count {
		box := b.at(lane)
		box.Merge(new(m.At(lane)).CubeBounds())
		b.Min.Set(lane, box.Min)
		b.Max.Set(lane, box.Max)
	}
}

// Merged returns the box round those of all lanes.
func (b *Box) Merged() geom.Box {
	merged := geom.EmptyBox()
	for lane := range Count {
		merged.Merge(b.at(lane))
	}
	return merged
}
