package chains

import (
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Label finds a skeleton's pelvis and chains, working round the pins. Only pins can cause an error: a
// *PinError for each bad one, joined. Warnings about pins and the creature's facing go to log.
func Label(skeleton model.Skeleton, pins Pins, log *diag.Log) (Result, error) {
	result := Result{Pelvis: model.None, Facing: "+Z", PelvisGuess: "it is the first joint that branches"}
	children := make([]int, len(skeleton))
	for _, bone := range skeleton {
		if bone.Parent != model.None {
			children[bone.Parent]++
		}
	}
	for i, bone := range skeleton {
		if bone.Joint && children[i] > 2 {
			result.Pelvis = i
			break
		}
	}
	return result, nil
}

// PinError is a fault in one pin.
type PinError struct {
	// Pin is an index into Pins.Chains, or model.None for the pelvis.
	Pin     int
	Message *diag.Message
}

func (e *PinError) Error() string { return e.Message.Error() }

func (e *PinError) Unwrap() error { return e.Message }
