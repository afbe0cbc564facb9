package builtin

import (
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/passes/model"
)

// NamingSettings are the settings that give bones and tags their final names, and label chains.
type NamingSettings struct{}

// finalNames returns the names of the edited rig as they are to be written.
func (p *Prepared) finalNames(*engine.Task) (engine.Value[model.Names], error) { return p.Names, nil }
