package chains_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rigbuild/rigbuild/internal/testenv"
	"github.com/rigbuild/rigbuild/passes/chains"
)

const awkward = "é \"quoted\" \\n\n${x} $${y} %{z} ''' 🦴"

var awkwardResult = chains.Result{Pelvis: 0, Chains: []chains.Chain{{Label: "L" + awkward, Bones: []int{1, 2}, Guess: "why"}}}

func awkwardName(bone int) string { return string(rune('a'+bone)) + awkward }

func checkWritten(t *testing.T, got ...string) {
	t.Helper()
	if want := "a" + awkward + "|L" + awkward + "|b" + awkward + "|c" + awkward; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSON(t *testing.T) {
	var parsed struct {
		Root   string `json:"retarget_root"`
		Chains map[string]struct{ Start, End string }
	}
	if err := json.Unmarshal(awkwardResult.JSON(awkwardName), &parsed); err != nil || len(parsed.Chains) != 1 {
		t.Fatal(err, parsed)
	}
	for label, chain := range parsed.Chains {
		checkWritten(t, parsed.Root, label, chain.Start, chain.End)
	}
}

func TestHCL(t *testing.T) {
	file, faults := hclsyntax.ParseConfig(awkwardResult.HCL(awkwardName), "", hcl.InitialPos)
	if faults.HasErrors() {
		t.Fatal(faults)
	}
	text := func(body *hclsyntax.Body, name string) string {
		value, faults := body.Attributes[name].Expr.Value(nil)
		if faults.HasErrors() {
			t.Fatal(faults)
		}
		return value.AsString()
	}
	body := file.Body.(*hclsyntax.Body)
	chain := body.Blocks[0]
	checkWritten(t, text(body, "retarget_root"), chain.Labels[0], text(chain.Body, "start"), text(chain.Body, "end"))
}

// The script runs against a mock of Unreal's module, which shows what it would ask for.
func TestPython(t *testing.T) {
	const harness = `
import json, sys
from unittest.mock import MagicMock
unreal = sys.modules["unreal"] = MagicMock(SkeletalMesh=MagicMock)
unreal.EditorUtilityLibrary.get_selected_assets.return_value = [MagicMock()]
exec(sys.stdin.read())
rig = unreal.IKRigController.get_controller()
print(json.dumps(rig.set_retarget_root.call_args[0] + rig.add_retarget_chain.call_args[0][:3]))
`
	command := exec.Command(testenv.Program(t, "python3"), "-c", harness)
	command.Stdin = strings.NewReader(string(awkwardResult.Python(awkwardName)))
	out, err := command.CombinedOutput()
	var got []string
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	checkWritten(t, got...)
}
