add_library(test_support STATIC support/main.c support/reference_network.c support/results.c
            support/studies.c)
target_compile_definitions(test_support PUBLIC MC_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC numerics PkgConfig::check)

set(environment "PYTHONDONTWRITEBYTECODE=1" "NETCARLO=$<TARGET_FILE:netcarlo>"
    "NETCARLO_SANITIZED=${NETCARLO_SANITIZE}" "G_SLICE=always-malloc" "G_DEBUG=fatal-warnings")
if(NETCARLO_SANITIZE) # Each forked case would end with a search for leaks. One for the suite will do.
  list(APPEND environment "CK_FORK=no")
endif()

# Each NAME_test.c is one Check suite.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source ${suites})
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "_" target ${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  if(name MATCHES "^(coordinator|cli)/") # The others show that computing needs no MPI or ZeroMQ.
    target_link_libraries(${target} PRIVATE cli)
  elseif(name MATCHES "^bindings/")
    target_link_libraries(${target} PRIVATE library HDF5::HDF5)
  endif()
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS quick)
endforeach()

# The system's Python comes first, since Debian's packages are for it.
find_program(NETCARLO_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE "test_" "end_to_end/" name ${name})
  add_test(NAME ${name} COMMAND ${NETCARLO_PYTHON} -m pytest -q ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600
                       SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()

# These take longest, so they start first.
set_tests_properties(end_to_end/package_installs end_to_end/slurm PROPERTIES COST 200)
set_tests_properties(end_to_end/stopping end_to_end/hosts end_to_end/stalls end_to_end/draws
                     end_to_end/arm end_to_end/manual PROPERTIES COST 100)

# These are slow, or need root, a cross compiler, a browser or TeX.
# `make test` leaves them to `make test-system`.
set_tests_properties(end_to_end/slurm end_to_end/hosts end_to_end/stopping end_to_end/arm
                     end_to_end/installing end_to_end/report end_to_end/configs end_to_end/stalls
                     end_to_end/package_installs end_to_end/manual end_to_end/memory
                     end_to_end/shortages end_to_end/feature_pairs end_to_end/python_models
                     end_to_end/auto end_to_end/package_showing end_to_end/inference
                     end_to_end/layouts end_to_end/plots end_to_end/honest_messages
                     end_to_end/serve end_to_end/procedure_defaults PROPERTIES LABELS system)

# CI repeats the quick tests under the sanitizers: the Check suites, the fuzzers' findings, and these.
set_tests_properties(end_to_end/commands end_to_end/study_file end_to_end/messy_files
                     end_to_end/generated_data end_to_end/methods end_to_end/regression
                     end_to_end/protocol PROPERTIES LABELS quick)

if(NETCARLO_SANITIZE) # The plain build goes without, as clang-tidy cannot read gcc's headers.
  foreach(target numerics cluster cli)
    target_precompile_headers(${target} PRIVATE <glib.h>)
  endforeach()
else()
  include(later_release.cmake)
  include(packages.cmake)
endif()

# A test builds this for itself. It is here for the compiler's and the linter's warnings.
add_library(stale_handle MODULE support/stale_handle.c)

add_executable(regions_benchmark benchmarks/regions.c)
target_link_libraries(regions_benchmark PRIVATE numerics)

add_executable(kernel_bits cross/kernel_bits.c)
target_link_libraries(kernel_bits PRIVATE numerics)

add_library(fuzz_support STATIC fuzz/fuzz.c fuzz/edits.c)
target_link_libraries(fuzz_support PUBLIC cli HDF5::HDF5)
target_compile_definitions(fuzz_support PRIVATE MC_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_library(fuzz_replay OBJECT fuzz/replay.c)
target_link_libraries(fuzz_replay PRIVATE numerics)
add_custom_target(fuzzers)
file(GLOB harnesses CONFIGURE_DEPENDS fuzz/*_fuzz.c)
foreach(source ${harnesses})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE _fuzz "" reader ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE fuzz_support)
  if(NETCARLO_SANITIZE MATCHES fuzzer)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${target} PRIVATE fuzz_replay)
  endif()
  add_dependencies(fuzzers ${target})
  file(GLOB corpus CONFIGURE_DEPENDS fuzz/corpus/${reader}/*)
  add_test(NAME fuzz/${reader} COMMAND ${target} ${corpus})
  set_tests_properties(fuzz/${reader} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 120
                       LABELS quick)
endforeach()

if(NETCARLO_SANITIZE STREQUAL thread)
  target_sources(netcarlo PRIVATE support/glib_ordering.c)
  foreach(function async_queue_push async_queue_pop async_queue_try_pop async_queue_timeout_pop)
    target_link_options(netcarlo PRIVATE LINKER:--wrap=g_${function})
  endforeach()
endif()
