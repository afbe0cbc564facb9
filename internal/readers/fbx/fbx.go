// Package fbx reads Autodesk FBX files, binary and ASCII, of versions 6100 to 7700.
package fbx

import (
	"math"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/readers/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Reader reads FBX.
var Reader = gather.Reader{Name: "FBX", Extensions: []string{".fbx"}, Read: read}

// scene converts a document to a gather.Source. Once read has returned, only its counter changes.
type scene struct {
	*document
	source  gather.Source
	options gather.Options
	log     *diag.Log
	models  []modelNode // one for each of source.Nodes
	// secondUVSets holds the set of UVs that a geometry loads after its first, if a texture names one.
	secondUVSets map[*object]int
	// tick is the unit of time, in seconds.
	tick        float64
	evaluations atomic.Int64

	blendShapes map[*object]*blendShapes // by geometry
	morphRanges map[meshInstance]model.MorphRange
	morphsOf    map[weightProperty][]int32
}

func read(req *gather.Request) (_ *gather.Source, err error) {
	defer record.Catch(&err)
	s := &scene{document: readDocument(record.Open(req.Data), req.Options, req.Log), options: req.Options, log: req.Log}
	s.readSettings()
	s.source.ScalesToCentimetres = s.fromBlender() && math.Abs(s.source.MetresPerUnit-0.01) < 1e-6
	s.readNodes()
	s.readLookAts()
	if err := s.readBlendShapes(); err != nil {
		return nil, err
	}
	if req.Options.ClipsOnly {
		s.source.Binds, _ = s.readBinds() // a clip file can do without them
	} else {
		s.readMeshes()
	}
	if !req.Options.NoAnimation {
		s.readTakes()
	}
	s.listNotCarried()
	if name := s.file.FirstGuess(); name != "" {
		s.log.Warnf("unknown code page",
			"some names are not UTF-8, and are read as Western European text (Windows-1252), such as %q", name).
			Fixf("if they look wrong, give them ASCII names or export the file with a newer program")
	}
	return &s.source, nil
}

// frameRates holds the rate of each TimeMode. The first is "default", and 14 is "custom".
var frameRates = [...]float64{0, 120, 100, 60, 50, 48, 30, 30, 29.97, 29.97, 25, 24, 1000, 23.976, 0, 96, 72, 59.94, 119.88}

func (s *scene) fromBlender() bool {
	return strings.HasPrefix(s.file.Root.Child("FBXHeaderExtension").Child("Creator").Text(), "Blender")
}

func (s *scene) readSettings() {
	root := s.file.Root
	if s.fromBlender() {
		s.source.ObjectsUp = model.ZUp
	}
	// The axes are listed as right, up and front.
	axes := [3]int64{0, 1, 2}
	signs := [3]float64{1, 1, 1}
	centimetres := 1.0
	mode := int64(0)
	customRate := 0.0
	for name, v := range properties(s.settings()) {
		for i, axis := range [...]string{"CoordAxis", "UpAxis", "FrontAxis"} {
			if string(name) == axis {
				axes[i] = v.Int()
			} else if string(name) == axis+"Sign" && v.Float() < 0 {
				signs[i] = -1
			}
		}
		switch string(name) {
		case "UnitScaleFactor":
			centimetres = v.Float()
		case "TimeMode":
			mode = v.Int()
		case "CustomFrameRate":
			customRate = v.Float()
		}
	}
	s.source.MetresPerUnit = centimetres / 100
	s.source.Axes = axesMatrix(axes, signs)

	switch {
	case mode == 14:
		s.source.Rate = customRate
	case mode > 0 && mode < int64(len(frameRates)):
		s.source.Rate = frameRates[mode]
	default:
		s.source.Rate, _ = strconv.ParseFloat(root.Child("Version5").Child("Settings").Child("FrameRate").Text(), 64)
	}

	// Since FBX 2019.5 a file may count time in a second unit. It says 127 for the first.
	s.tick = 1.0 / 46186158000
	header := root.Child("FBXHeaderExtension")
	unit := header.Child("OtherFlags").Child("TCDefinition")
	if unit.Exists() && unit.Int() != 127 && header.Child("FBXHeaderVersion").Int() >= 1004 {
		s.tick = 1.0 / 141120000
	}
}

func axesMatrix(axes [3]int64, signs [3]float64) geom.Affine {
	var images [3][3]float64
	for i, axis := range axes {
		if axis < 0 || axis > 2 || images[axis] != [3]float64{} {
			record.Damaged("its right, up and front axes are %v", axes)
		}
		images[axis][i] = signs[i]
	}
	return geom.Affine{X: geom.FromArray(images[0]), Y: geom.FromArray(images[1]), Z: geom.FromArray(images[2])}
}

func (s *scene) listNotCarried() {
	var curves int
	var constraints []string
	for i := range s.objects {
		switch o := &s.objects[i]; {
		case o.class == classModel && o.node >= 0:
			switch o.subtype() {
			case "NurbsCurve", "Line":
				curves++
			}
		case o.class == classConstraint && o.subtype() != "Character" && o.number("Active", 1) != 0:
			constraints = append(constraints, o.name())
		}
	}
	if curves > 0 {
		s.source.NotCarried = append(s.source.NotCarried, diag.Count(curves, "curve", "curves"))
	}
	if len(constraints) > 0 && len(s.source.Takes) > 0 {
		s.log.Warnf("constraints", "constraints are not evaluated (%s), so the nodes that they drive follow their own keys",
			diag.List(constraints)).
			Fixf("bake the animation when exporting")
	}
}
