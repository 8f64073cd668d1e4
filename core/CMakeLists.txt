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

set(kernels
  portable.h SHAPE/lanes.cl lanes.cl arithmetic.h method.h steps.h grid.h model.h light.h ring.h
  seed.h refit.h score.h ring_columns.h layout.h fast.cl SHAPE/shape.cl shape.cl team.cl event.cl
  tiles.cl SHAPE/near.cl near.cl order_hits.cl prune_rings.cl neighbours.cl SHAPE/neighbours.cl
  find_candidates.cl select_rings.cl refit_rings.cl score_rings.cl list_hits.cl launches.cl
  SHAPE/launches.cl)
list(TRANSFORM kernels REPLACE SHAPE cpu OUTPUT_VARIABLE cpu_kernels)
list(TRANSFORM kernels REPLACE SHAPE gpu OUTPUT_VARIABLE gpu_kernels)
embed(EMBEDDED_CPU_KERNELS kernels ${cpu_kernels})
embed(EMBEDDED_GPU_KERNELS kernels ${gpu_kernels})
embed(EMBEDDED_SCORE config score.ini)
embed(EMBEDDED_PRESETS config ${preset_files})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ennring_core OBJECT ${sources} ${INIH_SOURCE}
  EMBEDDED_CPU_KERNELS.c EMBEDDED_GPU_KERNELS.c EMBEDDED_SCORE.c EMBEDDED_PRESETS.c)
target_link_libraries(ennring_core PRIVATE OpenCL::OpenCL GSL::gsl Threads::Threads)

list(TRANSFORM INIH_LIBRARY REPLACE ".+[.]so$" "-linih" OUTPUT_VARIABLE inih_flag)
set(library_objects $<TARGET_OBJECTS:ennring_core> PARENT_SCOPE)
set(library_needs ${OpenCL_LIBRARIES} ${GSL_LIBRARIES} ${INIH_LIBRARY} pthread m PARENT_SCOPE)
set(library_flags -lOpenCL -lgsl -lgslcblas ${inih_flag} -lpthread -lm PARENT_SCOPE) # for ennring.pc
