pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# All but main.c, so that the tests can link the program with failing system calls. It reaches the
# library only through the public API, and has its own copy of some helpers that hold no state.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main[.]c$")
add_library(ennring_app STATIC ${sources} ../io/pictures/svg.c ../core/base/error.c
  ../core/base/folders.c ../core/base/memory.c ../core/base/texts.c ../core/base/units.c
  ../core/base/words.c)
target_link_libraries(ennring_app PUBLIC ennring_static PkgConfig::JANSSON)

add_executable(ennring_program main.c)
target_link_libraries(ennring_program PRIVATE ennring_app)
set_target_properties(ennring_program PROPERTIES
  OUTPUT_NAME ennring RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
