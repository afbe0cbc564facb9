package graph

import (
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/passes/gather"
)

// Instance is one of the paths from the top of the hierarchy to a node. The zero value is the top.
type Instance struct {
	Node   *Node
	Number int32
}

// Instances counts the paths to the node. There is one to nil, the top.
func (n *Node) Instances() int32 {
	if n == nil {
		return 1
	}
	return n.instances
}

// Parent returns the path without its last node.
func (i Instance) Parent() Instance {
	for _, parent := range i.Node.Parents {
		if i.Number < parent.Instances() {
			return Instance{parent, i.Number}
		}
		i.Number -= parent.Instances()
	}
	return Instance{}
}

// countInstances also finds a node that is its own ancestor, as a hierarchy with no bottom.
func (n *Node) countInstances(generation, depth int) error {
	if n.instances > 0 && n.countedIn == generation {
		return nil
	}
	if depth > gather.MaxDepth {
		return n.Damaged("the node is its own ancestor, or lies more than %d levels deep", gather.MaxDepth)
	}
	count := int32(0)
	for _, parent := range n.Parents {
		if parent == nil {
			count++
		} else if err := parent.countInstances(generation, depth+1); err != nil {
			return err
		} else {
			count += parent.instances
		}
		if count > gather.MaxNodes {
			return pastLimit(gather.MaxNodes, "instances of one node")
		}
	}
	n.instances, n.countedIn = max(count, 1), generation
	return nil
}

// perInstance holds the arrays that have an element for each instance. A connection does not number the
// element, but gives the instance's path.
var perInstance = strings.Fields(`iog instObjGroups wm worldMatrix wim worldInverseMatrix pm parentMatrix pim parentInverseMatrix
	w worldMesh ws worldSpace wp worldPosition`)

// instanceAt gives the number of the instance of n that a path, full or partial, leads to.
func (f *file) instanceAt(n *Node, path string) (number int32) {
	if n.countInstances(f.scene.generation, 0) != nil { // the end of Load reports it
		return 0
	}
	names := strings.Split(path, "|")
	for _, name := range slices.Backward(names[:len(names)-1]) {
		at := slices.IndexFunc(n.Parents, func(p *Node) bool { return p == nil && name == "" || p != nil && p.Name == f.qualified(name) })
		if at < 0 {
			break
		}
		for _, earlier := range n.Parents[:at] {
			number += earlier.Instances()
		}
		if n = n.Parents[at]; n == nil {
			break
		}
	}
	return number
}
