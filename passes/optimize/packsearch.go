package optimize

import (
	"math"
	"slices"

	"github.com/rigbuild/rigbuild/passes/model"
)

// searchGains packs a clip until it is within maxError, and keeps the smallest such result. The errors of tracks
// seldom all point one way, so only the measurement can say how much each bone may have.
func (r *reducer) searchGains(keys *Keys, maxError float64) {
	const (
		// A first try that uses less than wellSpent of maxError is worth a second. Any other would save about 1%.
		wellSpent = 0.7
		lastTry   = 7
	)
	for b := range r.bones {
		r.bones[b].gain = 1
	}
	budget := float64(maxError * 0.6)
	fewestBytes := math.Inf(1)
	var trial Measurement
	for try := 0; ; try++ {
		if try == lastTry {
			budget = 0
		}
		r.pack(budget)
		r.meter.measure(r, &trial, try == 0)
		fits := trial.Error.Distance <= maxError
		if fits && r.packer.bytes < fewestBytes || try == lastTry {
			fewestBytes = r.packer.bytes
			keys.Measurement = trial
			keys.PerFrame = slices.Clone(trial.PerFrame)
			keys.Tracks = r.tracks()
			keys.Stepped = append(keys.Stepped[:0], r.stepped...)
			keys.Bits = append(keys.Bits[:0], r.bits...)
		}
		canShrink := try == 0 && r.packer.bytes > 0 && trial.Error.Distance < wellSpent*maxError
		if !math.IsInf(fewestBytes, 1) && !canShrink {
			return
		}
		r.adjustGains(maxError, 0.75-float64(0.06*float64(try)))
	}
}

// adjustGains scales each bone's tracks so that the worst probe below it would use a share of the room that it has.
func (r *reducer) adjustGains(maxError, share float64) {
	const leastFactor, mostFactor = 0.1, 2
	for b := range r.bones {
		r.bones[b].factor = mostFactor
	}
	for i := range r.meter.boxes {
		box := &r.meter.boxes[i]
		if b := r.probes.Boxes[i].Bone; b != model.None && box.worst > box.rounding {
			room := maxError - box.rounding
			r.bones[b].factor = min(r.bones[b].factor, share*room/(box.worst-box.rounding))
		}
	}
	for b := len(r.bones) - 1; b >= 0; b-- {
		own := &r.bones[b]
		own.gain *= max(own.factor, leastFactor)
		if parent := r.plan.Bones[b].Parent; parent != model.None {
			r.bones[parent].factor = min(r.bones[parent].factor, own.factor)
		}
	}
}
