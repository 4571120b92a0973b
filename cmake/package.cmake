# Two Debian packages, so that the program can be installed without any library's headers.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stepbench maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# dpkg cannot see what the embedded modules load.
set(of_modules "libavcodec59, libavformat59, libswscale6, libtorch1.13")

set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS ${of_modules})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME stepbench)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "blender, python3, python3-numpy")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, with its suites, weights and manual.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libstepbench-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers and static libraries, to link a detector of your own.")
# What dependencies.cmake looks for.
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ${of_modules}
  libassimp-dev libeigen3-dev libembree-dev libfmt-dev libhwy-dev libopencv-dev libpng-dev
  libtbb-dev libyaml-cpp-dev)

include(CPack)
