#include "common/settings/grid.h"

static bool cross(const mc_node *map, const char *what, int most_points, mc_node *points,
                  GError **error)
{
    gint64 count = 1;
    for (int k = 0; k < map->count; k++) {
        count *= mc_node_length(map->item[k]);
        if (count == 0)
            return mc_node_refuse(map->item[k], error, "%s needs at least one value",
                                  map->key[k]->text);
        if (points->count + count > most_points)
            return mc_node_refuse(map, error, "%s has more than %d combinations", what,
                                  most_points);
    }
    for (gint64 index = 0; index < count; index++) {
        mc_node *point = mc_node_at(map, MC_MAP);
        gint64 stride = count;
        for (int k = 0; k < map->count; k++) {
            int length = mc_node_length(map->item[k]);
            stride /= length;
            mc_node_append(point, map->key[k],
                           mc_node_element(map->item[k], (int)(index / stride % length)));
        }
        mc_node_append(points, NULL, point);
    }
    return true;
}

mc_node *mc_grid_expand(mc_node *grid, const char *what, int most_points, GError **error)
{
    mc_node *points = mc_node_at(grid, MC_LIST);
    for (int i = 0; i < mc_node_length(grid); i++) {
        const mc_node *map = mc_node_element(grid, i);
        if (!mc_node_check_map(map, what, NULL, error) ||
            !cross(map, what, most_points, points, error))
            return NULL;
    }
    if (points->count == 0) {
        mc_node_error(grid, error, "%s is empty; remove it, or list some values", what);
        return NULL;
    }
    return points;
}
