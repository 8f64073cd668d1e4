# Sets INIH_LIBRARY or INIH_SOURCE, and puts ini.h in this build folder. A conda environment may
# have no inih: the system's then serves, without the rest of /usr/include, or else its one source
# file is fetched. Offline, -DFETCHCONTENT_SOURCE_DIR_INIH names a copy of that release.
find_file(INIH_HEADER ini.h)
find_library(INIH_LIBRARY inih)
# conda's compiler does not know Debian's folder. The archive keeps that folder out of the rpath.
find_library(INIH_LIBRARY libinih.a PATHS "/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
if(NOT INIH_HEADER OR NOT INIH_LIBRARY)
  include(FetchContent)
  FetchContent_Declare(inih GIT_REPOSITORY https://github.com/benhoyt/inih.git GIT_TAG r55)
  FetchContent_MakeAvailable(inih)
  set(INIH_HEADER "${inih_SOURCE_DIR}/ini.h")
  set(INIH_SOURCE "${inih_SOURCE_DIR}/ini.c")
  set(INIH_LIBRARY "")
endif()
configure_file("${INIH_HEADER}" inih/ini.h COPYONLY)
include_directories(SYSTEM "${CMAKE_CURRENT_BINARY_DIR}/inih")
