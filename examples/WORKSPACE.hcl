# The root of the example workspace.
min_version = "0.1.0"
