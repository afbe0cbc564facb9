scene "spider" {
  src        = "spider.ma"
  clip_files = ["walk.ma"]
}

x42 "x42" {
  scene    = ":spider"
  settings = "//:x42_engine"
  loop     = ["*"]

  # A Maya scene's playback range is one clip with no name.
  clip "clip0" {
    name = "idle"
  }
}
