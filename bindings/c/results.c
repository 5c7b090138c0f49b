/* The tables of a results file, as they are stored. */
#include "bindings/c/handles.h"
#include "common/base/version.h"
#include "common/hdf5/arrays.h"

static const mc_file_format format = {"results file", "format_version", MC_FORMAT_VERSION,
                                      "numerics_version"};

static mc_handle open_results(const char *path, GError **error)
{
    mc_handle file = mc_hdf5_open(path ? path : "");
    if (mc_hdf5_check_format(file, path ? path : "", &format, error))
        return file;
    mc_handle_close(&file);
    return H5I_INVALID_HID;
}

/* Adds a stored column to the end of a row in memory, and to the list that describes the row. */
static bool add_column(mc_handle stored, unsigned index, mc_handle row, json_t *columns)
{
    static const char *const words[] = {
        [MC_INTEGER] = "integer", [MC_REAL] = "real", [MC_TEXT] = "text"};
    g_auto(mc_handle) member = H5Tget_member_type(stored, index);
    H5T_class_t class = H5Tget_class(member);
    mc_type type = class == H5T_STRING ? MC_TEXT : class == H5T_INTEGER ? MC_INTEGER : MC_REAL;
    g_auto(mc_handle) own = mc_hdf5_column_type(type, H5Tget_size(member));
    size_t offset = index > 0 ? H5Tget_size(row) : 0, size = H5Tget_size(own);
    char *name = H5Tget_member_name(stored, index);
    json_t *column =
        json_pack("{s:s, s:s, s:I}", "name", name, "type", words[type], "size", (json_int_t)size);
    bool is_added = json_array_append_new(columns, column) == 0 &&
                    H5Tset_size(row, offset + size) >= 0 && H5Tinsert(row, name, offset, own) >= 0;
    H5free_memory(name);
    return is_added;
}

/* Returns the type of a row without gaps, or fails if the dataset is no table. */
static mc_handle row_type(mc_handle dataset, json_t *columns)
{
    g_auto(mc_handle) stored = H5Dget_type(dataset);
    int count = H5Tget_class(stored) == H5T_COMPOUND ? H5Tget_nmembers(stored) : 0;
    mc_handle row = H5Tcreate(H5T_COMPOUND, 1);
    bool is_table = count > 0;
    for (int c = 0; is_table && c < count; c++)
        is_table = add_column(stored, (unsigned)c, row, columns);
    if (!is_table)
        mc_handle_close(&row);
    return is_table ? row : H5I_INVALID_HID;
}

/* The folder is "" or ends with a slash. */
static void add_tables(mc_handle file, const char *folder, json_t *tables)
{
    g_autofree char *group = g_strconcat("/", folder, NULL);
    char name[256];
    for (hsize_t i = 0; H5Lget_name_by_idx(file, group, H5_INDEX_NAME, H5_ITER_INC, i, name,
                                           sizeof name, H5P_DEFAULT) > 0;
         i++) {
        g_autofree char *path = g_strconcat(folder, name, NULL);
        g_autoptr(json_t) columns = json_array();
        g_auto(mc_handle) dataset = H5Dopen2(file, path, H5P_DEFAULT);
        g_auto(mc_handle) row = row_type(dataset, columns);
        mc_extent extent = mc_array_extent(file, path);
        if (row >= 0 && extent.dimensions == 1)
            json_object_set_new(
                tables, path,
                json_pack("{s:I, s:O}", "rows", (json_int_t)extent.length[0], "columns", columns));
    }
}

netcarlo_status netcarlo_results_describe(netcarlo_context *context, const char *path,
                                          const char **answer)
{
    GError **error = mc_call_begin(context);
    G_GNUC_UNUSED g_auto(mc_hdf5_loan) loan = mc_hdf5_borrow();
    g_auto(mc_handle) file = open_results(path, error);
    if (file >= 0) {
        g_autoptr(json_t) tables = json_object();
        add_tables(file, "", tables);
        add_tables(file, "provenance/", tables);
        g_autofree char *stored = mc_hdf5_get_text(file, "study");
        g_autofree char *study = g_utf8_make_valid(stored ? stored : "", -1);
        int complete = 0;
        mc_hdf5_get_integer(file, "complete", &complete);
        g_autoptr(json_t) all =
            json_pack("{s:s, s:b, s:O}", "study", study, "complete", complete, "tables", tables);
        context->answer = json_dumps(all, 0);
    }
    *answer = context->answer;
    return mc_call_status(context);
}

static bool read_rows(mc_handle dataset, hsize_t skipped, hsize_t rows, void *bytes, size_t size)
{
    g_autoptr(json_t) columns = json_array();
    g_auto(mc_handle) row = row_type(dataset, columns);
    g_auto(mc_handle) wanted = H5Dget_space(dataset);
    g_auto(mc_handle) memory = H5Screate_simple(1, &rows, NULL);
    return row >= 0 && rows <= size / H5Tget_size(row) && H5Sget_simple_extent_ndims(wanted) == 1 &&
           H5Sselect_hyperslab(wanted, H5S_SELECT_SET, &skipped, NULL, &rows, NULL) >= 0 &&
           H5Dread(dataset, row, memory, wanted, H5P_DEFAULT, bytes) >= 0;
}

netcarlo_status netcarlo_results_read(netcarlo_context *context, const char *path,
                                      const char *table, size_t skipped, size_t rows, void *bytes,
                                      size_t size)
{
    GError **error = mc_call_begin(context);
    G_GNUC_UNUSED g_auto(mc_hdf5_loan) loan = mc_hdf5_borrow();
    g_auto(mc_handle) file = open_results(path, error);
    g_auto(mc_handle) dataset = H5Dopen2(file, table, H5P_DEFAULT);
    if (file >= 0 && !read_rows(dataset, skipped, rows, bytes, size) &&
        mc_hdf5_check_system(path, error))
        mc_error_set(error, MC_BAD_INPUT, "cannot read rows %zu to %zu of /%s in %s into %zu bytes",
                     skipped + 1, skipped + rows, table ? table : "", path, size);
    return mc_call_status(context);
}
