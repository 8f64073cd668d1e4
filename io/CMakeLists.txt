find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ennring_io OBJECT ${sources})
target_include_directories(ennring_io SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS})

list(GET HDF5_C_LIBRARIES 0 hdf5)
set(library_objects ${library_objects} $<TARGET_OBJECTS:ennring_io> PARENT_SCOPE)
set(library_needs ${hdf5} ${ZLIB_LIBRARIES} ${library_needs} PARENT_SCOPE)
set(library_flags ${hdf5} -lz ${library_flags} PARENT_SCOPE)
