package geom

import "math"

// Affine is a transform: the images of the three axes and of the origin. These are the columns of a
// matrix for column vectors, and equally the rows of Maya's matrix for row vectors.
type Affine struct{ X, Y, Z, O Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Affine { return Scaling(Vec3{1, 1, 1}) }

// Scaling returns a scale along each axis.
func Scaling(s Vec3) Affine { return Affine{X: Vec3{X: s.X}, Y: Vec3{Y: s.Y}, Z: Vec3{Z: s.Z}} }

// Translation returns a move by t.
func Translation(t Vec3) Affine {
	m := Identity()
	m.O = t
	return m
}

// FromMatrix reads 16 numbers with the translation at 12 to 14, as glTF, FBX and Maya all store them.
func FromMatrix(n [16]float64) Affine {
	return Affine{Vec3{n[0], n[1], n[2]}, Vec3{n[4], n[5], n[6]}, Vec3{n[8], n[9], n[10]}, Vec3{n[12], n[13], n[14]}}
}

// Matrix is the inverse of FromMatrix.
func (m Affine) Matrix() [16]float64 {
	return [16]float64{m.X.X, m.X.Y, m.X.Z, 0, m.Y.X, m.Y.Y, m.Y.Z, 0, m.Z.X, m.Z.Y, m.Z.Z, 0, m.O.X, m.O.Y, m.O.Z, 1}
}

// Direction transforms v without the translation.
func (m *Affine) Direction(v Vec3) Vec3 {
	return Vec3{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Point transforms v.
func (m *Affine) Point(v Vec3) Vec3 {
	return Vec3{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z) + m.O.X,
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z) + m.O.Y,
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z) + m.O.Z,
	}
}

// PointUnderEach sets each of out to the Point of the matrix with its index. It saves inner loops a call for each.
func PointUnderEach(out []Vec3, matrices []Affine, v Vec3) {
	out = out[:len(matrices)]
	for i := range matrices {
		m := &matrices[i]
		out[i] = m.X.Scale(v.X).Add(m.Y.Scale(v.Y)).Add(m.Z.Scale(v.Z)).Add(m.O)
	}
}

// Mul returns the transform n followed by m.
func (m Affine) Mul(n Affine) Affine {
	n.SetMul(&m, &n)
	return n
}

// SetMul is Mul without the copies, for inner loops. m may be b, but not a.
func (m *Affine) SetMul(a, b *Affine) {
	m.X = a.Direction(b.X)
	m.Y = a.Direction(b.Y)
	m.Z = a.Direction(b.Z)
	m.O = a.Direction(b.O).Add(a.O)
}

// SetTRS sets m to scale by s, then turn by q, which is not normalised first, then move by t.
func (m *Affine) SetTRS(t Vec3, q Quat, s Vec3) { m.SetChild(nil, t, q, s) }

// SetChild is SetTRS followed by the transform of a parent, which may be nil but not m.
func (m *Affine) SetChild(parent *Affine, t Vec3, q Quat, s Vec3) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx := float64(q.X * x2)
	yy := float64(q.Y * y2)
	zz := float64(q.Z * z2)
	xy := float64(q.X * y2)
	xz := float64(q.X * z2)
	yz := float64(q.Y * z2)
	wx := float64(q.W * x2)
	wy := float64(q.W * y2)
	wz := float64(q.W * z2)
	x := Vec3{1 - (yy + zz), xy + wz, xz - wy}.Scale(s.X)
	y := Vec3{xy - wz, 1 - (xx + zz), yz + wx}.Scale(s.Y)
	z := Vec3{xz + wy, yz - wx, 1 - (xx + yy)}.Scale(s.Z)
	if parent == nil {
		m.X, m.Y, m.Z, m.O = x, y, z, t
		return
	}
	m.X = parent.Direction(x)
	m.Y = parent.Direction(y)
	m.Z = parent.Direction(z)
	m.O = parent.Direction(t).Add(parent.O)
}

// Add sums the entries.
func (m Affine) Add(n Affine) Affine {
	return Affine{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z), m.O.Add(n.O)}
}

// Sub subtracts the entries: the result takes a point to the gap between its two images.
func (m Affine) Sub(n Affine) Affine {
	return Affine{m.X.Sub(n.X), m.Y.Sub(n.Y), m.Z.Sub(n.Z), m.O.Sub(n.O)}
}

// Scale multiplies every entry by s.
func (m Affine) Scale(s float64) Affine {
	return Affine{m.X.Scale(s), m.Y.Scale(s), m.Z.Scale(s), m.O.Scale(s)}
}

// Linear returns m without its translation.
func (m Affine) Linear() Affine { return Affine{X: m.X, Y: m.Y, Z: m.Z} }

// transposed returns the transpose of the linear part.
func (m Affine) transposed() Affine {
	return Affine{X: Vec3{m.X.X, m.Y.X, m.Z.X}, Y: Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Z: Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Det returns the determinant, which is negative if m mirrors.
func (m Affine) Det() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Finite reports whether no entry is NaN or infinite.
func (m Affine) Finite() bool { return m.X.Add(m.Y).Add(m.Z).Add(m.O).Finite() }

// ZeroScale is the scale below which an axis counts as flattened. Maya writes zero as 1e-12.
const ZeroScale = 1e-10

// Inverse returns the transform that undoes m; or the identity and false, if m flattens space.
func (m Affine) Inverse() (Affine, bool) {
	x := m.X.Len()
	y := m.Y.Len()
	z := m.Z.Len()
	det := m.Det()
	if !(min(x, y, z) > ZeroScale && math.Abs(det) > ZeroScale*x*y*z) {
		return Identity(), false
	}
	inverse := m.cofactors().transposed().Scale(1 / det)
	inverse.O = inverse.Direction(m.O).Scale(-1)
	return inverse, true
}

func (m Affine) cofactors() Affine {
	return Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
}

// ForNormals returns the matrix that takes normals where m takes their surface. Their length is not kept.
func (m Affine) ForNormals() Affine {
	return m.cofactors().Scale(math.Copysign(1, m.Det()))
}

// Stretch returns a bound on the factor by which m can lengthen a vector. It is exact if the axes are
// at right angles.
func (m *Affine) Stretch() float64 {
	xy := math.Abs(m.X.Dot(m.Y))
	xz := math.Abs(m.X.Dot(m.Z))
	yz := math.Abs(m.Y.Dot(m.Z))
	return math.Sqrt(max(m.X.Dot(m.X)+xy+xz, m.Y.Dot(m.Y)+xy+yz, m.Z.Dot(m.Z)+xz+yz))
}
