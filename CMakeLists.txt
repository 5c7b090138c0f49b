cmake_minimum_required(VERSION 3.20)
project(netcarlo VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Monte Carlo studies of ReLU networks, on threads or under MPI")

option(NETCARLO_TESTS "Build the tests, which need Check" OFF)
option(NETCARLO_WERROR "Treat warnings as errors" OFF)
set(NETCARLO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)

# Results must not depend on where the compiler would fuse a multiply with an add.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wstrict-prototypes
                    -Wno-missing-field-initializers $<$<BOOL:${NETCARLO_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE MC_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
if(NETCARLO_SANITIZE)
  add_compile_options(-fsanitize=${NETCARLO_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${NETCARLO_SANITIZE})
  add_compile_definitions(MC_SANITIZED)
endif()

foreach(part common worker coordinator)
  file(GLOB_RECURSE ${part}_sources CONFIGURE_DEPENDS ${part}/*.c)
endforeach()
list(FILTER coordinator_sources EXCLUDE REGEX "/coordinator/main\\.c$")

# Only a kernel's own object gets its instruction set, so one executable runs on every node.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER worker_sources EXCLUDE REGEX "/kernel/neon\\.c$")
  set_source_files_properties(worker/network/kernel/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f")
  set_source_files_properties(worker/network/kernel/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
else()
  list(FILTER worker_sources EXCLUDE REGEX "/kernel/avx[0-9]+\\.c$")
endif()

# Each library links only to those before it, which keeps the dependencies pointing one way.
add_library(common STATIC ${common_sources})
target_link_libraries(common PUBLIC PkgConfig::glib PkgConfig::gsl m
                      PRIVATE PkgConfig::yaml PkgConfig::muparser PkgConfig::zmq PkgConfig::zlib
                              MPI::MPI_C Random123 libcsv)
add_library(worker STATIC ${worker_sources})
target_link_libraries(worker PUBLIC common PkgConfig::gmp PRIVATE PkgConfig::nlopt)
add_library(coordinator STATIC ${coordinator_sources})
target_link_libraries(coordinator PUBLIC worker PRIVATE HDF5::HDF5 PkgConfig::gio)

# `netcarlo init` carries the starter study inside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS configs/starter.yaml)
file(READ configs/starter.yaml starter HEX)
string(REGEX REPLACE ".." "0x\\0," starter ${starter})
file(CONFIGURE OUTPUT generated/starter.inc CONTENT "${starter}")
target_include_directories(coordinator PRIVATE ${PROJECT_BINARY_DIR}/generated)

add_executable(netcarlo coordinator/main.c)
target_link_libraries(netcarlo PRIVATE coordinator)

include(cmake/install.cmake)

if(NETCARLO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
