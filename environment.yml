# Builds and tests ennring without root; docs/install.md has the commands.
name: ennring
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - git
  - gsl
  - hdf5
  - jansson
  - ocl-icd
  - opencl-headers
  - pocl
  - zlib
  # For the tests and for ennring-import-root.
  - cmocka
  - python
  - awkward
  - h5py
  - matplotlib-base
  - pandas
  - pytest
  - pytest-xdist
  - uproot
