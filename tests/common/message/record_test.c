#include "common/message/record_builder.h"
#include "tests/support/suite.h"

#include <math.h>

static GByteArray *one_row(void)
{
    GByteArray *bytes = g_byte_array_new();
    mc_row_encode(bytes, MC_PREDICTIONS,
                  &(mc_prediction_row){"m", 258, 1.0, -NAN, "c", 2.0, 0.5, "d"});
    return bytes;
}

START_TEST(a_row_has_the_documented_bytes)
{
    /* In Python, struct.pack("<B2sidd2sdd2s", 3, b"m", 258, 1, math.nan, b"c", 2, 0.5, b"d"). */
    static const guint8 expected[] = {
        3,    'm', 0, 2, 1, 0, 0, 0, 0, 0, 0,    0, 0, 0xF0, 0x3F, 0, 0, 0,    0,    0,   0, 0xF8,
        0x7F, 'c', 0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0, 0, 0,    0,    0, 0, 0xE0, 0x3F, 'd', 0};
    g_autoptr(GByteArray) bytes = one_row();
    ck_assert_uint_eq(bytes->len, sizeof expected);
    ck_assert_mem_eq(bytes->data, expected, sizeof expected);
    for (guint length = 1; length <= bytes->len; length++) {
        g_autoptr(mc_rows) rows = mc_rows_new();
        g_autofree guint8 *exact = g_memdup2(bytes->data, length);
        ck_assert(mc_rows_decode(rows, exact, length) == (length == bytes->len));
    }
}
END_TEST

START_TEST(every_cut_and_every_flipped_bit_is_noticed)
{
    g_autoptr(GByteArray) row = one_row();
    g_autoptr(GByteArray) frame = g_byte_array_new();
    mc_record_append(frame,
                     &(mc_record){mc_block_of((mc_work_item){4, 9}), 2, row->data, row->len});
    mc_record record;
    ck_assert_uint_eq(mc_record_parse(frame->data, frame->len, &record), frame->len);
    ck_assert(mc_items_are_equal(record.block.first, (mc_work_item){4, 9}) && record.prior == 2);
    for (guint length = 0; length < frame->len; length++)
        ck_assert_uint_eq(mc_record_parse(frame->data, length, &record), 0);
    for (guint bit = 0; bit < 8 * frame->len; bit++) {
        frame->data[bit / 8] ^= 1U << bit % 8;
        ck_assert_uint_eq(mc_record_parse(frame->data, frame->len, &record), 0);
        frame->data[bit / 8] ^= 1U << bit % 8;
    }
}
END_TEST

static void add_frame(const mc_record *record, void *frames)
{
    mc_record_append(frames, record);
}

/* Replication 9 fails, and 15 is missing, and each of those ends a record. */
static GByteArray *rows_of(int replication)
{
    GByteArray *bytes = g_byte_array_new();
    mc_estimate value = {1, replication / 3.0, replication > 3 ? -0.0 : 0.0, NAN, NAN, NAN, NAN};
    if (replication != 15)
        mc_row_encode(
            bytes, MC_ESTIMATES,
            &(mc_estimate_row){"m", "e", NAN, MC_OK, replication == 9 ? "a" : "b", value});
    return bytes;
}

START_TEST(alike_replications_share_a_record_and_come_back_to_the_bit)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(mc_record_builder) builder = mc_record_builder_new(add_frame, bytes);
    for (mc_work_item item = {0, 1}; item.replication <= 19; item.replication += 2) {
        g_autoptr(GByteArray) rows = rows_of(item.replication);
        mc_record_builder_add(builder, item, 0, rows);
    }
    mc_record_builder_flush(builder);
    static const struct {
        int first, count, columns;
    } expected[] = {{1, 4, 2}, {9, 1, 0}, {11, 2, 1}, {17, 2, 1}};
    mc_frames frames = {bytes->data, bytes->len};
    for (size_t r = 0; r < G_N_ELEMENTS(expected); r++) {
        mc_record record;
        ck_assert(mc_frames_next(&frames, &record));
        ck_assert(record.block.first.replication == expected[r].first &&
                  record.block.count == expected[r].count && record.columns == expected[r].columns);
        for (int i = 0; i < record.block.count; i++) {
            mc_work_item item = mc_block_item(record.block, i);
            g_autoptr(GByteArray) original = rows_of(item.replication);
            g_autoptr(GByteArray) again = g_byte_array_new();
            g_autoptr(mc_rows) rows = mc_rows_new();
            mc_record_expand(&record, item, again);
            mc_record_decode(&record, item, rows);
            mc_rows_encode(rows, again);
            ck_assert_uint_eq(again->len, 2L * original->len);
            ck_assert_mem_eq(again->data, original->data, original->len);
            ck_assert_mem_eq(again->data + original->len, original->data, original->len);
        }
    }
    ck_assert_uint_eq(frames.left, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, alike_replications_share_a_record_and_come_back_to_the_bit);
    tcase_add_test(tests, a_row_has_the_documented_bytes);
    tcase_add_test(tests, every_cut_and_every_flipped_bit_is_noticed);
}
