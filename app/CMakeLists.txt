pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# All but main.c, so that the tests can link the program with failing system calls.
add_library(ennring_app STATIC
  console.c document.c drivers.c help.c options.c progress.c setup.c signals.c
  bench/measure.c bench/report.c
  commands/bench.c commands/commands.c commands/compare.c commands/convert.c commands/devices.c
  commands/evaluate.c commands/find.c commands/info.c commands/merge.c commands/show.c
  commands/simulate.c
  plots/display.c plots/physics_report.c plots/scaling.c plots/svg.c)
target_link_libraries(ennring_app PUBLIC ennring_io PkgConfig::JANSSON)

add_executable(ennring_program main.c)
target_link_libraries(ennring_program PRIVATE ennring_app)
set_target_properties(ennring_program PROPERTIES
  OUTPUT_NAME ennring RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
