scene "pyramid" {
  src = "pyramid.tris"
}

triangle_budget "budget" {
  scene         = ":pyramid"
  max_triangles = 4
}

x42 "x42" {
  scene = ":pyramid"
}
