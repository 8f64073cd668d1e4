# What `cmake --install` and CPack ship. No installed file holds the prefix, so the tree can move.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ennring")
install(TARGETS ennring ennring_static EXPORT ennring)
install(DIRECTORY core/include/ennring TYPE INCLUDE)
install(EXPORT ennring NAMESPACE ennring:: FILE ennring-config.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(ennring-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/ennring-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH include_in_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN library_flags " " private_flags)
configure_file(cmake/ennring.pc.in ennring.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/ennring.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Dependencies from outside the system, such as a conda environment's, are found where they were.
set_target_properties(ennring PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(ENNRING_BUILD_APP)
  set_target_properties(ennring_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_custom_command(OUTPUT ennring.1 DEPENDS ennring_program scripts/man-page VERBATIM
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/man-page" $<TARGET_FILE:ennring_program> > ennring.1)
  add_custom_target(man_page ALL DEPENDS ennring.1)

  install(TARGETS ennring_program)
  install(PROGRAMS config/ennring-slurm TYPE BIN)
  install(PROGRAMS python/ennring/import_root.py TYPE BIN RENAME ennring-import-root)
  install(FILES "${PROJECT_BINARY_DIR}/ennring.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES scripts/completion.bash RENAME ennring
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install(DIRECTORY config/ data DESTINATION "${CMAKE_INSTALL_DATADIR}/ennring"
    PATTERN ennring-slurm EXCLUDE)
  install(FILES README.md CHANGELOG.md LICENSE CITATION.cff TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ennring developers")
set(CPACK_PACKAGE_DESCRIPTION "Finds rings with the elastic neural net, on CPUs and GPUs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-h5py, slurm-client")
include(CPack)
