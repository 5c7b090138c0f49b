#include "coordinator/summaries/table_size.h"

#include <string.h>

void mc_table_sizes_add(mc_table_size size[MC_TABLES], const mc_rows *rows, int times)
{
    for (mc_table table = 0; table < MC_TABLES; table++) {
        const mc_schema *schema = &mc_schemas[table];
        int count = mc_rows_count(rows, table);
        size[table].rows += (gint64)count * times;
        for (int c = 0; count > 0 && c < schema->columns; c++)
            for (int i = 0; schema->column[c].type == MC_TEXT && i < count; i++) {
                size_t length =
                    strlen(mc_column_get(&schema->column[c], mc_rows_at(rows, table, i)).text);
                size[table].longest[c] = MAX(size[table].longest[c], length);
                size[table].text_bytes += (gint64)length * times;
            }
    }
}
