#include "common/message/record.h"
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
    mc_record_append(frame, &(mc_record){{4, 9}, 2, row->data, row->len});
    mc_record record;
    ck_assert_uint_eq(mc_record_parse(frame->data, frame->len, &record), frame->len);
    ck_assert(record.item.index == 4 && record.item.replication == 9 && record.prior == 2);
    for (guint length = 0; length < frame->len; length++)
        ck_assert_uint_eq(mc_record_parse(frame->data, length, &record), 0);
    for (guint bit = 0; bit < 8 * frame->len; bit++) {
        frame->data[bit / 8] ^= 1U << bit % 8;
        ck_assert_uint_eq(mc_record_parse(frame->data, frame->len, &record), 0);
        frame->data[bit / 8] ^= 1U << bit % 8;
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_row_has_the_documented_bytes);
    tcase_add_test(tests, every_cut_and_every_flipped_bit_is_noticed);
}
