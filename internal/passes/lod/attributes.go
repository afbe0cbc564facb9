package lod

import (
	"slices"

	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// textureMap says how the texture lies on a triangle, in the saved pose.
type textureMap struct {
	// perU and perV lead over the surface by one unit of the texture, if the UVs have an area.
	perU, perV geom.Vec3
	hasArea    bool
}

// mapTextures finds the textureMap of each blade.
func (s *simplifier) mapTextures(f *fan) {
	f.textureMaps = slices.Grow(f.textureMaps[:0], len(f.blades))[:len(f.blades)]
	for i, blade := range f.blades {
		next := nextInTriangle(blade.corner)
		own := s.corners[blade.corner]
		uvNext := s.full.betweenUVs(own, s.corners[next])
		uvPrevious := s.full.betweenUVs(own, s.corners[nextInTriangle(next)])
		area := uvNext.Cross(uvPrevious).Z
		m := &f.textureMaps[i]
		m.hasArea = area != 0
		if m.hasArea {
			toNext := s.full.between(f.point, blade.next, 0).Scale(1 / area)
			toPrevious := s.full.between(f.point, blade.previous, 0).Scale(1 / area)
			m.perU = toNext.Scale(uvPrevious.Y).Sub(toPrevious.Scale(uvNext.Y))
			m.perV = toPrevious.Scale(uvNext.X).Sub(toNext.Scale(uvPrevious.X))
		}
	}
}

// betweenUVs returns the vector from one wedge to another in the texture.
func (s *surface) betweenUVs(from, to uint32) geom.Vec3 {
	if s.uvs == nil {
		return geom.Vec3{}
	}
	a, b := s.uvs[from], s.uvs[to]
	return geom.Vec3{X: float64(b.X - a.X), Y: float64(b.Y - a.Y)}
}

// attributeCost is the weighted square of how far a collapse shifts the texture over the surface, or of the
// distance over which it changes the colour. It stops at a cost that is not below the limit.
func (s *simplifier) attributeCost(f *fan, onto uint32, limit float32) (cost float32) {
	matches := f.matchWedges(s, onto)
	move := s.full.between(f.point, onto, 0)
	squaredMove := move.Dot(move)
	for i, blade := range f.blades {
		if blade.has(onto) {
			continue
		}
		from := s.corners[blade.corner]
		to := matches.of(from)
		if colors := s.full.colors; colors != nil {
			change := geom.Quatf(colors[to]).Wide().Sub(geom.Quatf(colors[from]).Wide())
			cost = max(cost, float32(colorWeight*change.Dot(change)*squaredMove))
		}
		if m := &f.textureMaps[i]; m.hasArea {
			// The corner moves this far from the spot of the texture that it is to show. That counts as no more
			// than the move, since UVs with almost no area, as on a palette, would give any figure.
			uvMove := s.full.betweenUVs(from, to)
			slide := move.Sub(m.perU.Scale(uvMove.X).Add(m.perV.Scale(uvMove.Y)))
			cost = max(cost, float32(slideWeight*min(slide.Dot(slide), squaredMove)))
		}
		if cost >= limit {
			break
		}
	}
	return cost
}

// ofWedges returns an attribute for each wedge, which is zero in a mesh that lacks it; or nil if all do.
func ofWedges[T any](s *surface, attribute func(mesh *model.Mesh) []T) (values []T) {
	ofMeshes := make([][]T, len(s.Geometry.Meshes))
	for m := range ofMeshes {
		ofMeshes[m] = attribute(&s.Geometry.Meshes[m])
	}
	if !slices.ContainsFunc(ofMeshes, func(ofMesh []T) bool { return ofMesh != nil }) {
		return nil
	}
	values = make([]T, len(s.wedges))
	for i, w := range s.wedges {
		if ofMeshes[w.mesh] != nil {
			values[i] = ofMeshes[w.mesh][w.vertex]
		}
	}
	return values
}
