# scripts/install-without-root makes this environment, and builds netcarlo in it.
name: netcarlo
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - binutils
  - cmake>=3.24
  - make
  - pkg-config
  - openmpi>=5
  - hdf5>=1.14
  - glib>=2.74
  - expat # glib's pkg-config files ask for it
  - gmp
  - gsl
  - jansson
  - nlopt
  - readstat
  - yaml
  - zeromq
  - zlib
  - gnuplot
  # The Python package needs these.
  - pip
  - setuptools
  - wheel
  - cloudpickle
  - h5py
  - pandas
  - scikit-learn
  # The R package needs these.
  - r-base
  - r-processx
  # The examples of the README need these.
  - r-mass
  - statsmodels
