package lod

// fan is the triangles round one point.
type fan struct {
	point  uint32
	blades []blade
	// The rest is scratch memory. edgeWeights has those of each blade's edges to its next and previous points.
	edgeWeights [][2]float64
	options     []collapse
	matches     wedgeMatches
	textureMaps []textureMap
}

// blade is one triangle of a fan: the fan's corner of it, and the points of the two other corners.
type blade struct{ corner, next, previous uint32 }

func (b blade) has(point uint32) bool { return b.next == point || b.previous == point }

func nextInTriangle(corner uint32) uint32 { return corner - corner%3 + (corner+1)%3 }

// cornerAt returns the blade's corner at one of its two other points.
func (b blade) cornerAt(point uint32) uint32 {
	if b.next == point {
		return nextInTriangle(b.corner)
	}
	return nextInTriangle(nextInTriangle(b.corner))
}

// load finds a point's fan, and takes the triangles that are gone off its list. It changes no other point's list.
func (f *fan) load(s *simplifier, point uint32) {
	f.point = point
	f.blades = f.blades[:0]
	link := &s.firstCorner[point]
	for corner := *link; corner != none; corner = *link {
		t := &s.triangles[corner/3]
		if t[0] == none {
			*link = s.nextCorner[corner]
			continue
		}
		f.blades = append(f.blades, blade{corner, t[(corner+1)%3], t[(corner+2)%3]})
		link = &s.nextCorner[corner]
	}
}

// across returns the other triangle on a blade's edge to a point. An open border has none.
func (f *fan) across(own blade, point uint32) (other blade, found bool) {
	for _, other := range f.blades {
		if other != own && other.has(point) {
			return other, true
		}
	}
	return blade{}, false
}

// wedgeMatches pairs wedges of a point with those of a neighbour.
type wedgeMatches [][2]uint32

// of returns a wedge's match, or the wedge itself.
func (m wedgeMatches) of(wedge uint32) uint32 {
	for _, match := range m {
		if match[0] == wedge {
			return match[1]
		}
	}
	return wedge
}

// matchWedges pairs the wedges that share a triangle on the edge to a neighbour.
func (f *fan) matchWedges(s *simplifier, onto uint32) wedgeMatches {
	f.matches = f.matches[:0]
	for _, blade := range f.blades {
		if blade.has(onto) {
			f.matches = append(f.matches, [2]uint32{s.corners[blade.corner], s.corners[blade.cornerAt(onto)]})
		}
	}
	return f.matches
}
