package hugepages

// Each advises its own stack frame, and never touches it.

func adviseSmallFrame()
func adviseLargeFrame()
