add_library(test_support STATIC support/main.c support/reference_network.c)
target_link_libraries(test_support PUBLIC coordinator PkgConfig::check)

set(environment "PYTHONDONTWRITEBYTECODE=1" "NETCARLO=$<TARGET_FILE:netcarlo>"
    "NETCARLO_SANITIZED=${NETCARLO_SANITIZE}" "G_SLICE=always-malloc" "G_DEBUG=fatal-warnings")

# Each NAME_test.c is one Check suite.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source ${suites})
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "_" target ${name})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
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

add_executable(kernel_bits cross/kernel_bits.c)
target_link_libraries(kernel_bits PRIVATE worker)
