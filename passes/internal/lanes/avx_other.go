//go:build !amd64

package lanes

import "github.com/rigbuild/rigbuild/passes/geom"

// hasAVX is false, so the functions below are never called.
var hasAVX = false

func mulAVX(_, _ *Affine, _ *geom.Affine)                            {}
func childAVX(_, _ *Affine, _ *Vec3, _ *Quat, _ *Vec3)               {}
func cubeGapAVX(_ *Floats, _, _ *Affine)                             {}
func ballGapAVX(_ *Floats, _, _ *Affine, _ *geom.Vec3, _, _ float64) {}
func addCubeAVX(_ *Box, _ *Affine)                                   {}
