package lanes

import (
	"golang.org/x/sys/cpu"

	"github.com/rigbuild/rigbuild/passes/geom"
)

var hasAVX = cpu.X86.HasAVX

//go:noescape
func mulAVX(m, a *Affine, b *geom.Affine)

//go:noescape
func childAVX(m, parent *Affine, t *Vec3, q *Quat, s *Vec3)

//go:noescape
func cubeGapAVX(f *Floats, a, b *Affine)

//go:noescape
func ballGapAVX(f *Floats, a, b *Affine, centre *geom.Vec3, share, lever float64)

//go:noescape
func addCubeAVX(b *Box, m *Affine)
