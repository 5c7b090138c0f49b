# Builds netcarlo as a later release might be, with one more column, table and function, and a new
# revision of `ridge`. The tests check that it opens today's files, and that users' names win over
# its new ones.
set(later ${CMAKE_CURRENT_BINARY_DIR}/later)

# Copies a file of the project, with each OLD replaced by its NEW.
function(copy_with_changes path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  set_property(DIRECTORY APPEND PROPERTY copied_files ${path})
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  math(EXPR last "${ARGC} - 1")
  foreach(old RANGE 1 ${last} 2)
    math(EXPR new "${old} + 1")
    string(FIND "${text}" "${ARGV${old}}" found)
    if(found EQUAL -1)
      message(FATAL_ERROR "${path} no longer has ${ARGV${old}}")
    endif()
    string(REPLACE "${ARGV${old}}" "${ARGV${new}}" text "${text}")
  endforeach()
  file(CONFIGURE OUTPUT ${later}/${path} CONTENT "${text}" @ONLY)
endfunction()

copy_with_changes(common/base/version.h "MC_FORMAT_VERSION = " "MC_FORMAT_VERSION = 100 + ")
# The new table comes first, so that every other one gets a new number.
copy_with_changes(common/table/schema.h
  "    MC_FITS," "    MC_POWER, MC_FITS,"
  "    int dead_units;" "    int dead_units; double bias;")
copy_with_changes(common/table/schema.c
  "    COLUMN(dead_units),"
  "    {\"bias\", FIELD(bias), .since = 100, .fallback.real = -1}, COLUMN(dead_units),"
  "#define ROW mc_measure_row"
  "#define ROW mc_measure_row
   static const mc_column power[] = {KEY(method), NAMED(\"power\", value)};"
  "    [MC_FITS] = "
  "    [MC_POWER] = {\"power\", MC_PER_REPLICATION, ROWS(mc_measure_row, power), .since = 100},
       [MC_FITS] = ")
copy_with_changes(worker/formula/functions.c
  "    {\"abs\"," "    {\"index\", NULL, 1, fabs}, {\"abs\",")
copy_with_changes(worker/learners/penalised.c
  "{\"ridge\", table, sizeof(settings)," "{\"ridge\", table, sizeof(settings), .revision = 100,")

set(sources ${numerics_sources} ${cluster_sources} ${cli_sources} ${PROJECT_SOURCE_DIR}/cli/main.c)
get_property(copied DIRECTORY PROPERTY copied_files)
foreach(path ${copied})
  list(TRANSFORM sources REPLACE "^${PROJECT_SOURCE_DIR}/${path}$" "${later}/${path}")
endforeach()
add_executable(later_netcarlo ${sources} $<TARGET_OBJECTS:kernels>)
target_include_directories(later_netcarlo BEFORE PRIVATE ${later} ${PROJECT_BINARY_DIR}/generated)
target_compile_options(later_netcarlo PRIVATE -O0 -g0)
target_precompile_headers(later_netcarlo PRIVATE <glib.h>)
target_link_libraries(later_netcarlo PRIVATE PkgConfig::gio PkgConfig::gsl PkgConfig::gmp
                      PkgConfig::jansson ${numerics_libraries} ${cluster_libraries})
set_target_properties(later_netcarlo PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
