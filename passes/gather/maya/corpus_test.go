package maya_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/gather/gathertest"
	"github.com/rigbuild/rigbuild/passes/gather/maya"
)

func TestCorpus(t *testing.T) {
	// Each refusal must name the node, and a fix that an artist can carry out.
	refusals := map[string][2]string{
		"CylinderTest.ma":               {"deltaMush1", "skin_through"},
		"TwoJointsLogicalParentAnim.ma": {"character1Scheduler1", "bake the animation"},
	}
	for _, c := range gathertest.Cases(t, "maya") {
		name := filepath.Base(c.Scene)
		scene, _, err := gathertest.File(maya.Reader, c.Scene, c.Options())
		if want, refused := refusals[name]; refused {
			if m, ok := errors.AsType[*diag.Message](err); !ok || !strings.Contains(m.Text, want[0]) || !strings.Contains(m.Fix, want[1]) {
				t.Errorf("%s: got %v, want a refusal with %q", name, err, want)
			}
			continue
		}
		if err == nil {
			err = c.Check(scene)
		}
		if err != nil {
			t.Errorf("%s, frame %d: %v", name, c.Frame, err)
		}
	}
}
