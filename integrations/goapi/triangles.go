package main

import (
	"fmt"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// trianglesReader reads a format made up for this example: each line is a triangle's corners, in metres.
var trianglesReader = gather.Reader{Name: "triangle list", Extensions: []string{".tris"}, Read: readTriangles}

func readTriangles(req *gather.Request) (*gather.Source, error) {
	part := gather.Part{Material: model.None}
	for i, line := range strings.Split(strings.TrimSpace(string(req.Data)), "\n") {
		var a, b, c geom.Vec3f
		if _, err := fmt.Sscanln(line, &a.X, &a.Y, &a.Z, &b.X, &b.Y, &b.Z, &c.X, &c.Y, &c.Z); err != nil {
			fault := diag.Errorf("damaged file", "this is not a triangle: %v", err).Fixf("write nine numbers on each line")
			fault.Line = i + 1
			return nil, fault
		}
		first := uint32(len(part.Positions))
		part.Positions, part.Indices = append(part.Positions, a, b, c), append(part.Indices, first, first+1, first+2)
	}
	load := func(*diag.Log) (*gather.Shape, error) { return &gather.Shape{Parts: []gather.Part{part}}, nil }
	return &gather.Source{
		MetresPerUnit: 1,
		Nodes:         []gather.Node{{Name: "root", Parent: model.None, Rest: geom.Identity().TRS()}},
		Meshes:        []gather.Mesh{{Name: "triangles", Node: 0, Load: load}},
	}, nil
}
