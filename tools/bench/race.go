package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rigbuild/rigbuild/diag"
)

// runner is a command, run in dir with the cache dir/.cache.
type runner struct {
	dir  string
	args []string
	// before runs, untimed, ahead of each run.
	before func()
}

// cost is a median time, and the peak memory of the largest process.
type cost struct {
	time   time.Duration
	memory int64
}

func (c cost) String() string {
	if c.time >= time.Second {
		return fmt.Sprintf("%.2f s, %s", c.time.Seconds(), diag.Bytes(c.memory))
	}
	return fmt.Sprintf("%.1f ms, %s", 1000*c.time.Seconds(), diag.Bytes(c.memory))
}

const launchFlag = "-launch"

// launch times a command from a small process. Linux counts a parent's memory as its child's, and ours is large.
func launch(args []string) {
	command := exec.Command(args[0], args[1:]...)
	output := must(os.Create(filepath.Join(filepath.Dir(os.Getenv("RIGBUILD_CACHE")), "..", "output.txt")))
	command.Stdout, command.Stderr = output, output
	timeOf := timeToEnd
	if slices.Contains(args, "view") {
		timeOf = timeViewer
	}
	elapsed, err := timeOf(command)
	if err != nil {
		log.Fatalf("%s: %v\n%.2000s", strings.Join(args, " "), err, must(os.ReadFile(output.Name())))
	}
	fmt.Println(int64(elapsed), peakMemory(command.ProcessState))
}

func timeToEnd(command *exec.Cmd) (time.Duration, error) {
	start := time.Now()
	err := command.Run()
	return time.Since(start), err
}

func (r runner) run() (c cost) {
	if r.before != nil {
		r.before()
	}
	command := exec.Command(must(os.Executable()), append([]string{launchFlag}, r.args...)...)
	command.Dir = r.dir
	command.Stderr = os.Stderr
	command.Env = append(os.Environ(), "RIGBUILD_CACHE="+filepath.Join(r.dir, ".cache"))
	must(fmt.Sscan(string(must(command.Output())), &c.time, &c.memory))
	return c
}

// race runs the runners in turn, so that a change in the machine's load reaches all alike.
func race(rounds int, runners ...runner) []cost {
	times := make([][]time.Duration, len(runners))
	costs := make([]cost, len(runners))
	for range rounds {
		for i, r := range runners {
			c := r.run()
			times[i] = append(times[i], c.time)
			costs[i].memory = max(costs[i].memory, c.memory)
		}
	}
	for i := range costs {
		slices.Sort(times[i])
		costs[i].time = times[i][rounds/2]
	}
	return costs
}

func heading(columns ...string) {
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func raceHeading() { heading("Work", "rigbuild", "Peer", "Its cost", "Ratio") }

func ratio(ours, theirs cost) string {
	return fmt.Sprintf("%.2f", ours.time.Seconds()/theirs.time.Seconds())
}

// compare races two runners and prints their row.
func compare(work string, rounds int, ours runner, peer string, theirs runner) {
	costs := race(rounds, ours, theirs)
	row(work, costs[0].String(), peer, costs[1].String(), ratio(costs[0], costs[1]))
}

func (b *bench) ours(dir string, before func(), args ...string) runner {
	return runner{dir, append([]string{b.rigbuild}, args...), before}
}

// cold is ours with an empty cache and no outputs.
func (b *bench) cold(dir string, args ...string) runner {
	return b.ours(dir, func() { remove(dir, ".cache", "rigbuild-out", "out.x42", "out.glb") }, args...)
}

// settle waits until files that were just written are old enough for their metadata to be trusted, and lets ours see that.
func (b *bench) settle(dir string) {
	time.Sleep(2500 * time.Millisecond)
	b.ours(dir, nil, "//...").run()
}
