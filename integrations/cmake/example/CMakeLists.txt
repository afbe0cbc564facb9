cmake_minimum_required(VERSION 3.21)
project(game NONE)
include(../Rigbuild.cmake)

set(art ../../../examples)

rigbuild_export(OUTPUT models/spider.x42 SOURCE ${art}/chars/spider/spider.ma
                CLIP_FILES ${art}/chars/spider/walk.ma
                SET max_error=1mm [=[loop=["*"]]=])
rigbuild_export(OUTPUT models/crate.x42 SOURCE ${art}/props/crate.glb)

add_custom_target(models ALL DEPENDS models/spider.x42 models/crate.x42)
