package fbx

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/readers/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
)

// cluster is the points that one bone moves.
type cluster struct {
	joint   gather.Joint
	points  []int32
	weights []float32
	// additive is the cluster's object if its transform applies on top of the others', and else nil.
	additive *object
}

// deformers lists the deformers of a subtype that are connected to o.
func (s *scene) deformers(o *object, subtype string) (found []*object) {
	for deformer := range s.inputs(o, classDeformer) {
		s.file.Spend(256) // deformers can be shared, so their number is not bounded by the file's size
		if deformer.subtype() == subtype {
			found = append(found, deformer)
		}
	}
	return found
}

func (s *scene) readClusters(o *object, log *diag.Log) (clusters []cluster) {
	skins := s.deformers(o, "Skin")
	if len(skins) > 1 {
		log.Warnf("several skins", "the mesh has %d skins, and is exported with one that has the weights of all", len(skins)).
			Fixf("bind the mesh once")
	}
	var boneless []string
	for _, skin := range skins {
		method := skin.Child("SkinningType").Text()
		if method == "DualQuaternion" || method == "Blend" && hasBlendWeights(skin) {
			log.Warnf("dual quaternion skin",
				"the skin uses dual quaternions, and is exported to blend linearly, so twisted joints will look thinner").
				Fixf("set the skinning method to linear to see what the game will show")
		}
		for _, part := range s.deformers(skin, "Cluster") {
			if isCompensation(part) {
				continue
			}
			c := cluster{
				points:  record.Array[int32](part.Child("Indexes"), nil),
				weights: record.Array[float32](part.Child("Weights"), nil),
			}
			bone := s.input(part, classModel)
			switch {
			case len(c.points) != len(c.weights):
				badSkin("cluster %q has %d vertices but %d weights", part.name(), len(c.points), len(c.weights))
			case bone != nil && bone.node >= 0:
				c.joint = gather.Joint{Node: int(bone.node), Matrix: bindMatrix(part, len(c.points) > 0)}
				if part.Child("Mode").Text() == "Additive" {
					c.additive = part
				}
				clusters = append(clusters, c)
			case len(c.points) > 0:
				boneless = append(boneless, part.name())
			}
		}
	}
	if len(boneless) > 0 {
		log.Warnf("missing bones",
			"the bones of clusters %s are not in the file, so their weights go to each vertex's other bones",
			diag.List(boneless)).
			Fixf("export the whole skeleton with the mesh")
	}
	return clusters
}

// readBinds lists the joints of the largest skin, without reading any mesh or weight.
func (s *scene) readBinds() (largest []gather.Joint, err error) {
	defer record.Catch(&err)
	for i := range s.objects {
		skin := &s.objects[i]
		if skin.class != classDeformer || skin.subtype() != "Skin" {
			continue
		}
		clusters := s.deformers(skin, "Cluster")
		if len(clusters) <= len(largest) {
			continue
		}
		var joints []gather.Joint
		for _, part := range clusters {
			if bone := s.input(part, classModel); bone != nil && bone.node >= 0 && !isCompensation(part) {
				joints = append(joints, gather.Joint{Node: int(bone.node), Matrix: bindMatrix(part, true)})
			}
		}
		largest = joints
	}
	return largest, nil
}

// isCompensation knows the second cluster that Maya writes for a rigid bind. The first has its bone's motion relative
// to the parent's, and this adds the parent's. Together they are the bone's whole motion, as the first is read.
func isCompensation(cluster *object) bool {
	hint := cluster.Child("UserData").Values()
	hint.Skip(1)
	return hint.AtText() && hint.Text() == "CompensationCluster"
}

// hasBlendWeights reports whether a blended skin gives any point a share of dual-quaternion skinning.
func hasBlendWeights(skin *object) bool {
	weights := record.Array[float32](skin.Child("BlendWeights"), nil)
	return slices.ContainsFunc(weights, func(w float32) bool { return w > 0 })
}

// bindMatrix returns what took the mesh's node to the bone's space when the skin was bound. The file's
// bind poses repeat this, are often stale, and are not read.
func bindMatrix(cluster *object, needed bool) geom.Affine {
	var buffer [16]float64
	numbers := record.Array(cluster.Child("Transform"), buffer[:])
	if len(numbers) == len(buffer) {
		return geom.FromMatrix([16]float64(numbers))
	}
	if needed {
		badSkin("cluster %q has no bind matrix", cluster.name())
	}
	return geom.Identity()
}

func badSkin(format string, args ...any) {
	record.Fail(diag.Errorf("bad skin", format, args...).Fixf("bind the skin again"))
}

// dropStaleWeights removes and counts the weights of points that the mesh does not have, which deleting faces leaves behind.
func dropStaleWeights(clusters []cluster, points int) (dropped int) {
	for j := range clusters {
		c := &clusters[j]
		kept := 0
		for i, p := range c.points {
			if p >= 0 && int(p) < points {
				c.points[kept], c.weights[kept] = p, c.weights[i]
				kept++
			}
		}
		dropped += len(c.points) - kept
		c.points, c.weights = c.points[:kept], c.weights[:kept]
	}
	return dropped
}

// checkAdditive accepts the additive clusters of a rigid bind: a point with one bone at full weight moves as in a
// linear skin. Any other use multiplies the bones' transforms, which a linear skin cannot do.
func checkAdditive(clusters []cluster, table *gather.Weights) {
	for _, c := range clusters {
		if c.additive == nil {
			continue
		}
		for i, p := range c.points {
			if c.weights[i] != 0 && !isRigid(table.Values[table.Starts[p]:table.Starts[p+1]]) {
				record.Fail(diag.Errorf("bad skin",
					"cluster %q is additive and has only a share of vertex %d, which a linear skin cannot show",
					c.additive.name(), p).
					Fixf("bind the skin again with normalised weights"))
			}
		}
	}
}

// isRigid reports whether one of a point's weights is 1, and the others are 0.
func isRigid(weights []float32) bool {
	const tolerance = 1e-4
	full := 0
	for _, weight := range weights {
		switch {
		case math.Abs(float64(weight)-1) < tolerance:
			full++
		case weight != 0:
			return false
		}
	}
	return full == 1
}

// weigh sorts the clusters' weights by point. They must have no stale ones.
func weigh(clusters []cluster, points int) ([]gather.Joint, *gather.Weights) {
	if len(clusters) == 0 {
		return nil, nil
	}
	// While it is filled, starts[p+1] is the next free index of point p.
	starts := make([]uint32, points+2)
	for _, c := range clusters {
		for _, p := range c.points {
			starts[p+2]++
		}
	}
	for p := range points {
		starts[p+2] += starts[p+1]
	}
	joints := make([]gather.Joint, len(clusters))
	total := starts[points+1]
	table := &gather.Weights{Starts: starts[:points+1], Joints: make([]uint32, total), Values: make([]float32, total)}
	for j, c := range clusters {
		joints[j] = c.joint
		for i, p := range c.points {
			index := starts[p+1]
			table.Joints[index] = uint32(j)
			table.Values[index] = c.weights[i]
			starts[p+1]++
		}
	}
	checkAdditive(clusters, table)
	return joints, table
}

func (s *scene) reportCaches(o *object, skinned bool, log *diag.Log) {
	if len(s.deformers(o, "VertexCacheDeformer")) == 0 || s.options.NoAnimation {
		return
	}
	if !skinned {
		record.Fail(diag.Errorf("geometry cache", "only a geometry cache deforms the mesh, and such a cache cannot be exported").
			Fixf("skin the mesh, exclude it, or set animation = false"))
	}
	log.Warnf("geometry cache", "the mesh has a geometry cache, and only its skin is exported").
		Fixf("remove the cache to see what the game will show")
}
