package model

// Names holds every name of a scene, as the source has them but made unique.
type Names struct {
	Nodes     []string
	Tags      []string
	Surfaces  []string
	Materials []string
	Clips     []ClipName
	// Hive holds what a Hive rig records about its joints, by rising node.
	Hive []HiveJoint
	// HivePreset is the naming preset saved on the Hive rig.
	HivePreset string
}

// ClipName names a clip.
type ClipName struct {
	Name string
	// FirstFrame is the source's number for the clip's first frame. Cuts count frames as the source does.
	FirstFrame int
}

// HiveJoint is Hive's metadata for one joint. Any of the strings may be empty.
type HiveJoint struct {
	Node          int
	ID            string
	Component     string
	ComponentType string
	Side          string
	// Preset is the naming preset saved on the component.
	Preset string
}

// Materials describes how the surfaces look, for outputs that can carry it.
type Materials struct {
	List []Material
	// NotCarried names what else the source holds that no output takes ("2 lights").
	NotCarried []string
}

// Material is as much of a source's material as all formats have in common.
type Material struct {
	// Index is the material's place in a glTF source, from which it can be copied whole; else None.
	Index int
	// BaseColor is linear red, green, blue and opacity.
	BaseColor [4]float64
	// Texture is the base colour's image.
	Texture Texture
}

// Texture says where an image is. The zero value is no image.
type Texture struct {
	// Paths holds the file's name as the source gives it, with forward slashes, the likeliest first.
	// It may be an absolute path on its author's machine.
	Paths []string
	// Embedded is the image itself, if the source holds it.
	Embedded []byte
}
