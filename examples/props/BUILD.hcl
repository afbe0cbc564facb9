scene "props" {
  srcs = glob("*.glb")
}

x42 "x42" {
  scene    = ":props"
  settings = "//:game"
}
