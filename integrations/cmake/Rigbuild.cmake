# rigbuild_export(OUTPUT <file> SOURCE <file>
#                 [CLIP_FILES <file>...] [SET <name=value>...] [ROOTS <folder>...])
#
# Adds a command that exports SOURCE to OUTPUT, a .x42 or .glb. It runs again when rigbuild changes, or any
# file that it read. OUTPUT is relative to the current binary folder, and the rest to the source folder.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "rigbuild_export needs CMake 3.21 or later")
endif()
find_program(RIGBUILD_EXECUTABLE rigbuild REQUIRED)

# A function keeps the policies that held where it was defined.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(rigbuild_export)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;SOURCE" "CLIP_FILES;SET;ROOTS")
  if(NOT arg_OUTPUT OR NOT arg_SOURCE OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rigbuild_export takes OUTPUT and SOURCE, and may take CLIP_FILES, SET and ROOTS")
  endif()
  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)

  set(flags)
  set(clips "")
  foreach(file IN LISTS arg_CLIP_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    string(REGEX REPLACE "([$%]){" "\\1\\1{" file "${file}") # or HCL would see a template
    string(APPEND clips "\"${file}\",")
  endforeach()
  if(clips)
    list(APPEND flags --set "clip_files=[${clips}]")
  endif()
  foreach(assignment IN LISTS arg_SET)
    list(APPEND flags --set "${assignment}")
  endforeach()
  foreach(folder IN LISTS arg_ROOTS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags --root "${folder}")
  endforeach()

  add_custom_command(
    OUTPUT "${arg_OUTPUT}"
    COMMAND "${RIGBUILD_EXECUTABLE}" export "${arg_SOURCE}" -o "${arg_OUTPUT}"
            --depfile "${arg_OUTPUT}.d" --depfile-for cmake ${flags}
    DEPENDS "${arg_SOURCE}" "${RIGBUILD_EXECUTABLE}"
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Exporting ${arg_OUTPUT}"
    VERBATIM)
endfunction()

cmake_policy(POP)
