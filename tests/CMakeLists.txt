pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

foreach(unit engine fit grid guest library one_core process streams)
  add_executable(test_${unit} unit/${unit}.c)
  target_link_libraries(test_${unit} PRIVATE ennring_insides PkgConfig::CMOCKA)
  add_test(NAME ${unit} COMMAND test_${unit})
endforeach()

add_executable(ennring-faulty ../app/main.c
  faults/allocations.c faults/driver.c faults/early_thread.c faults/fault.c faults/writes.c)
target_link_libraries(ennring-faulty PRIVATE ennring_app)
set_target_properties(ennring-faulty PROPERTIES ENABLE_EXPORTS ON)
foreach(call malloc calloc realloc strdup open_memstream gsl_rng_alloc pthread_create rename
    clBuildProgram clCreateBuffer clCreateCommandQueue clCreateContext clCreateKernel
    clCreateProgramWithSource clCreateSubDevices clEnqueueMapBuffer clEnqueueNDRangeKernel
    clEnqueueReadBuffer clEnqueueWriteBuffer clFinish clGetDeviceIDs clGetDeviceInfo
    clGetEventProfilingInfo clGetPlatformIDs clGetPlatformInfo clSetKernelArg clWaitForEvents)
  target_link_options(ennring-faulty PRIVATE "LINKER:--wrap=${call}")
endforeach()

# Only clang links these; in other builds they are there for clang-tidy.
foreach(target finder hdf5 legacy preset standalone table)
  add_executable(fuzz_${target} EXCLUDE_FROM_ALL fuzz/${target}.c fuzz/fuzz.c)
  target_link_libraries(fuzz_${target} PRIVATE ennring_insides)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  list(APPEND fuzz_targets fuzz_${target})
endforeach()
add_custom_target(fuzz DEPENDS ${fuzz_targets})
get_directory_property(hdf5_headers DIRECTORY ../io DEFINITION HDF5_INCLUDE_DIRS)
foreach(target fuzz_hdf5 test_guest)
  target_include_directories(${target} SYSTEM PRIVATE ${hdf5_headers})
endforeach()
