find_package(OpenCL REQUIRED)
find_package(GSL 2.6 REQUIRED)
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
  portable.h lanes.cl arithmetic.h keys.h method.h steps.h grid.h model.h light.h ring.h seed.h refit.h
  score.h ring_columns.h layout.h shape.cl team.cl event.cl tiles.cl near.cl order_hits.cl
  prune_rings.cl neighbours.cl find_candidates.cl select_rings.cl refit_rings.cl score_rings.cl
  list_hits.cl launches.cl)
foreach(preset defaults score cbm cbm-fast mrich na62 na62-fast rich2 drich)
  string(MAKE_C_IDENTIFIER EMBEDDED_${preset} symbol)
  embed(${symbol} config ${preset}.ini)
  list(APPEND presets ${symbol}.c)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ennring_core OBJECT ${sources} ${INIH_SOURCE}
  EMBEDDED_KERNELS.c ${presets})
target_link_libraries(ennring_core PRIVATE OpenCL::OpenCL GSL::gsl Threads::Threads)

list(TRANSFORM INIH_LIBRARY REPLACE ".+[.]so$" "-linih" OUTPUT_VARIABLE inih_flag)
set(library_objects $<TARGET_OBJECTS:ennring_core> PARENT_SCOPE)
set(library_needs ${OpenCL_LIBRARIES} ${GSL_LIBRARIES} ${INIH_LIBRARY} pthread m PARENT_SCOPE)
set(library_flags -lOpenCL -lgsl -lgslcblas ${inih_flag} -lpthread -lm PARENT_SCOPE) # for ennring.pc
