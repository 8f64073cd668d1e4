find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

add_library(ennring_io STATIC
  cursor.c input.c inputs.c join.c merge.c output.c pending.c provenance.c reader.c
  hdf5/attributes.c hdf5/column.c hdf5/file.c hdf5/reader.c hdf5/writer.c
  text/cells.c text/hit_line.c text/legacy_files.c text/legacy_reader.c text/legacy_writer.c
  text/lines.c text/printer.c text/standalone_reader.c text/table_header.c
  text/table_reader.c text/text_writer.c)
target_include_directories(ennring_io SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(ennring_io PUBLIC ennring_core PRIVATE ${HDF5_C_LIBRARIES} ZLIB::ZLIB)
