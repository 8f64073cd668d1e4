# The libraries, from the library_objects and library_needs of core/ and io/.
add_library(ennring SHARED ${library_objects})
target_link_libraries(ennring PRIVATE ${library_needs})
target_link_options(ennring PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
set_target_properties(ennring PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# With its insides showing, for the tests and the tools.
add_library(ennring_insides STATIC EXCLUDE_FROM_ALL ${library_objects})
target_link_libraries(ennring_insides PUBLIC ${library_needs})

# The static library is one object in which all but the API is local, so that none of our inner
# names can clash with a program's.
add_custom_command(OUTPUT ennring.o DEPENDS ennring_insides
  COMMAND "${CMAKE_LINKER}" -r -o ennring.o ${library_objects}
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=ennring_* ennring.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(ennring_static STATIC ennring.o)
set_target_properties(ennring_static PROPERTIES OUTPUT_NAME ennring LINKER_LANGUAGE C)
target_link_libraries(ennring_static PRIVATE ${library_needs})

foreach(library ennring ennring_static)
  add_library(ennring::${library} ALIAS ${library})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
