#include "common/data/groups.h"

double *mc_groups_read(const mc_delimited *file, const char *column, const int *row, int rows,
                       GError **error)
{
    int position = mc_delimited_find(file, column, error);
    if (position < 0)
        return NULL;
    g_autoptr(mc_names) labels = mc_names_new();
    g_autofree double *group = g_new(double, rows);
    for (int i = 0; i < rows; i++) {
        if (mc_delimited_is_missing(file, row[i] - 1, position)) {
            mc_delimited_refuse(file, row[i] - 1, position, error,
                                "the group is missing; every row needs one");
            return NULL;
        }
        const char *label = mc_delimited_cell(file, row[i] - 1, position);
        mc_names_add(labels, label);
        group[i] = mc_names_find(labels, label);
    }
    return g_steal_pointer(&group);
}
