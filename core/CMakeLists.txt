find_package(OpenCL REQUIRED)
find_package(GSL REQUIRED)
find_package(Threads REQUIRED)
include(../cmake/inih.cmake)

function(embed name folder)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/${folder}/" OUTPUT_VARIABLE inputs)
  list(JOIN inputs "," joined)
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(OUTPUT ${name}.c DEPENDS ${inputs} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -DNAME=${name} -DOUTPUT=${name}.c "-DINPUTS=${joined}" -P "${script}")
endfunction()

embed(EMBEDDED_KERNELS kernels
  portable.h method.h grid.h ring.h split.h layout.h lanes.cl team.cl event.cl order_hits.cl
  unexplained_hits.cl neighbours.cl elastic_net.cl free_fit.cl find_candidates.cl light.cl
  select_rings.cl refit_rings.cl split_rings.cl score_rings.cl list_hits.cl search_event.cl)
embed(EMBEDDED_CBM config cbm.ini)
embed(EMBEDDED_MRICH config mrich.ini)
embed(EMBEDDED_NA62 config na62.ini)

add_library(ennring_objects OBJECT
  batch.c bursts.c error.c finder.c fit.c library.c memory.c params.c pipeline.c preset.c replay.c
  units.c validate.c words.c
  opencl/calls.c opencl/devices.c opencl/guard.c opencl/program.c opencl/queue.c
  opencl/worker.c
  reference/elastic_net.c reference/find_candidates.c reference/free_fit.c reference/light.c
  reference/list_hits.c reference/neighbours.c reference/order_hits.c reference/reference.c
  reference/refit_rings.c reference/score_rings.c reference/select_rings.c
  reference/split_rings.c reference/unexplained_hits.c
  EMBEDDED_KERNELS.c EMBEDDED_CBM.c EMBEDDED_MRICH.c EMBEDDED_NA62.c ${INIH_SOURCE})
target_link_libraries(ennring_objects PUBLIC OpenCL::OpenCL GSL::gsl ${INIH_LIBRARY} Threads::Threads m)

# The library with its insides showing, and what only the executable needs.
add_library(ennring_core STATIC EXCLUDE_FROM_ALL compare.c evaluate.c simulate.c)
target_link_libraries(ennring_core PUBLIC ennring_objects)

add_library(ennring SHARED)
target_link_libraries(ennring PRIVATE ennring_objects)
target_link_options(ennring PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
set_target_properties(ennring PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The static library is one object in which all but the API is local, so that none of our inner
# names can clash with a program's.
add_custom_command(OUTPUT ennring.o DEPENDS ennring_objects $<TARGET_OBJECTS:ennring_objects>
  COMMAND "${CMAKE_LINKER}" -r -o ennring.o $<TARGET_OBJECTS:ennring_objects>
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=ennring_* ennring.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(ennring_static STATIC ennring.o)
set_target_properties(ennring_static PROPERTIES OUTPUT_NAME ennring LINKER_LANGUAGE C)
target_link_libraries(ennring_static PRIVATE
  ${OpenCL_LIBRARIES} ${GSL_LIBRARIES} ${INIH_LIBRARY} pthread m)
list(TRANSFORM INIH_LIBRARY REPLACE ".+[.]so$" "-linih" OUTPUT_VARIABLE inih_flag)
set(inih_flag "${inih_flag}" PARENT_SCOPE) # for ennring.pc

foreach(library ennring ennring_static)
  add_library(ennring::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
