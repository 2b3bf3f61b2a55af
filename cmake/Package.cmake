# `cpack` in the build folder makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Clearway maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A collision checker for motion planning, with its planners, libraries and headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# The dependencies, the verifier's MPFI, MPFR and GMP among them, are read off the binaries.
# CUDA's runtime is linked in, and needs no driver until a GPU is used.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libompl-dev, libassimp-dev, libtinyxml2-dev, libinih-dev, libjansson-dev, liblzf-dev, liboctomap-dev, libpng-dev, libtinygltf-dev, libyaml-dev")
include(CPack)
