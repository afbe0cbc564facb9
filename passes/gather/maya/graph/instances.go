package graph

import "github.com/rigbuild/rigbuild/passes/gather"

// Instance is one of the paths from the top of the hierarchy to a node. The zero value is the top.
type Instance struct {
	Node   *Node
	Number int32
}

// Instances counts the paths to the node.
func (n *Node) Instances() int32 { return n.instances }

// Parent returns the path without its last node.
func (i Instance) Parent() Instance {
	for _, parent := range i.Node.Parents {
		count := int32(1)
		if parent != nil {
			count = parent.instances
		}
		if i.Number < count {
			return Instance{parent, i.Number}
		}
		i.Number -= count
	}
	return Instance{}
}

// countInstances also finds a node that is its own ancestor, as a hierarchy with no bottom.
func (n *Node) countInstances(depth int) error {
	if n.instances > 0 {
		return nil
	}
	if depth > gather.MaxDepth {
		return n.Damaged("the node is its own ancestor, or lies more than %d levels deep", gather.MaxDepth)
	}
	count := int32(0)
	for _, parent := range n.Parents {
		if parent == nil {
			count++
		} else if err := parent.countInstances(depth + 1); err != nil {
			return err
		} else {
			count += parent.instances
		}
		if count > gather.MaxNodes {
			return pastLimit(gather.MaxNodes, "instances of one node")
		}
	}
	n.instances = max(count, 1)
	return nil
}
