scene "robot" {
  src        = "robot.fbx"
  clip_files = glob("anim/*.fbx")
}

x42 "x42" {
  scene         = ":robot"
  settings      = "//:game"
  naming        = "//:studio" # mixamorig:LeftArm becomes upperarm_l; settings keep the source's names
  chains        = true
  skeleton_lock = "skeleton.lock"
  loop          = ["Idle", "Walk"]
  in_place      = ["Walk"]

  tag "tag_weapon" {
    bone      = "RightHand"
    translate = [-8, 0, 0]
  }

  anim_group "torso" {
    root = "Spine"
  }
}

# The same robot for Unreal, Godot, Unity or three.js: in metres, with every joint and its materials.
glb "glb" {
  scene    = ":robot"
  settings = "//:game"
  naming   = "//:studio"
  chains   = true
  loop     = ["Idle", "Walk"]
  in_place = ["Walk"]
}
