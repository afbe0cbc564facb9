package reliability

func addTestReaders() {}
