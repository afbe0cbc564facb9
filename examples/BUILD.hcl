# Settings that the packages below share.

export_settings "game" {
  max_influences = 3
  min_weight     = 0.02
  max_error      = "1mm"
}

# For the x42 engine itself, which looks along the -X of a file and turns two bones to aim.
export_settings "x42_engine" {
  inherit            = ":game"
  keep_bones         = ["spine_base", "neck_base"]
  max_group_vertices = 4999 # what its stencil shadows can take

  root_transform {
    rotate = [0, -90, 0]
  }
}

# The names of Unreal's mannequin, but toe_l for ball_l. See `rigbuild presets //:studio`.
naming_preset "studio" {
  parent = "builtin:ue5"

  config "legcomponent" {
    fields = { id = { ball = "toe" } }
  }
}

# The x42 engine finds the bones that it aims with by name.
naming_preset "x42_names" {
  parent = ":studio"

  config "spineFk" {
    fields = { id = { bind00 = "spine_base" } }
  }
  config "headcomponent" {
    fields = { id = { neck = "neck_base" } }
  }
}

# All that the game loads, in one archive.
pk3 "models" {
  folder "models/players" {
    srcs = ["//chars/spider:x42", "//chars/robot:x42"]
  }

  folder "models/props" {
    srcs = ["//props:x42"]
  }
}
