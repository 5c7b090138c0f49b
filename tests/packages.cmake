# Installs the packages for Python and R from this build into packages/, where the tests find them.
set(packages ${PROJECT_BINARY_DIR}/packages)
set(bindings ${PROJECT_SOURCE_DIR}/bindings)
file(GLOB package_sources CONFIGURE_DEPENDS ${bindings}/python/netcarlo/*.py ${bindings}/r/R/*
     ${bindings}/r/src/*.[ch] ${bindings}/r/NAMESPACE)
add_custom_command(
  OUTPUT ${packages}/installed
  DEPENDS netcarlo library ${package_sources} support/install-packages-from-build
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/install-packages-from-build ${PROJECT_BINARY_DIR}
          ${NETCARLO_PYTHON}
  COMMAND ${CMAKE_COMMAND} -E touch ${packages}/installed)
add_custom_target(packages ALL DEPENDS ${packages}/installed)

# R compiles this for itself. It is here for the compiler's and the linter's warnings.
pkg_check_modules(r REQUIRED IMPORTED_TARGET libR)
sources_in(r_sources ${bindings}/r/src)
add_library(r_glue OBJECT ${r_sources})
target_link_libraries(r_glue PRIVATE library PkgConfig::r)
