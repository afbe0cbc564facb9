package fbx

import (
	"math"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// readPlacement reads how a texture moves its UVs. As a node does, it scales about one pivot, turns about
// another, and then translates.
func (s *scene) readPlacement(texture *object) model.Placement {
	var translation, angles, turnPivot, scalePivot geom.Vec3
	scale := geom.Splat(1)
	swapsUV := false
	for name, v := range properties(texture.Node) {
		switch string(name) {
		case "Translation":
			translation = vector(v)
		case "Rotation":
			angles = vector(v)
		case "Scaling":
			scale = vector(v)
		case "TextureRotationPivot":
			turnPivot = vector(v)
		case "TextureScalingPivot":
			scalePivot = vector(v)
		case "UVSwap":
			swapsUV = v.Int() != 0
		}
	}
	if !s.fromBlender() { // it writes radians where FBX has degrees
		angles = angles.Scale(math.Pi / 180)
	}

	// A Placement offsets first and then turns about the image's centre, so the offset makes up for the difference.
	fromCentre := translation.Add(turnPivot).Sub(geom.Vec3{X: 0.5, Y: 0.5})
	fromCentre.Z = 0
	forTurn := geom.AxisAngle(geom.Vec3{Z: 1}, -angles.Z).Rotate(fromCentre).Sub(fromCentre)
	forScale := scalePivot.Sub(scalePivot.Mul(scale))
	offset := translation.Add(forTurn).Add(forScale)
	if !geom.Finite(offset.X + offset.Y) { // every number that is used goes into the offset
		return model.Placement{More: true, MaterialOnly: true}
	}
	placement := model.Placement{
		Repeat:       [2]float64{scale.X, scale.Y},
		Offset:       [2]float64{offset.X, offset.Y},
		Rotation:     angles.Z,
		More:         swapsUV || angles.X != 0 || angles.Y != 0,
		MaterialOnly: true,
	}
	if !placement.Moves() && placement.Rotation == 0 && !placement.More {
		return model.Placement{}
	}
	return placement
}
