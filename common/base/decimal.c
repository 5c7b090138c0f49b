/* A double is m 2^e, with a whole m of 53 bits. Its digits to k decimal places are the whole number
 * nearest to m 5^k / 2^s, where s = -(e + k). For k up to 32 that numerator fits in 128 bits, so
 * the rounding is exact. The next double has a numerator that is larger by 5^k, so the digits read
 * back if they are off by less than half of that. */
#include "common/base/decimal.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

typedef unsigned __int128 wide;

static wide power(wide base, int exponent)
{
    wide product = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        product *= exponent % 2 ? base : 1;
    return product;
}

/* Lays out d.ddd 10^exponent as "%g" does, for an exponent from -99 to below `count`. */
static void lay_out(char *text, guint64 whole, int count, int exponent)
{
    char digits[DBL_DECIMAL_DIG] = {0};
    for (int i = count; i-- > 0; whole /= 10)
        digits[i] = (char)('0' + whole % 10);
    bool has_exponent = exponent < -4;
    int before_point = has_exponent ? 1 : exponent + 1;
    while (count > MAX(before_point, 1) && digits[count - 1] == '0')
        count--;
    for (int i = MIN(before_point - 1, 0); i < count; i++) {
        if (i == before_point)
            *text++ = '.';
        *text++ = (char)(i < 0 ? '0' : digits[i]);
    }
    if (has_exponent) {
        text = stpcpy(text, "e-");
        *text++ = (char)('0' - exponent / 10);
        *text++ = (char)('0' - exponent % 10);
    }
    *text = '\0';
}

bool mc_decimal_print(double value, char text[static 24])
{
    double size = fabs(value);
    text = stpcpy(text, signbit(value) ? "-" : "");
    if (size == 0) {
        lay_out(text, 0, 1, 0);
        return true;
    }
    if (!(size > 1e-15 && size < 1e15))
        return false;
    int binary_exponent = 0, exponent = (int)floor(log10(size));
    double fraction = frexp(size, &binary_exponent);
    guint64 mantissa = (guint64)(fraction * 0x1p53);
    int places = DBL_DIG - 1 - exponent, shift = DBL_MANT_DIG - binary_exponent - places;
    wide gap = power(5, places), least = power(10, DBL_DIG - 1);
    for (int count = DBL_DIG; places >= 0 && count <= DBL_DECIMAL_DIG; count++) {
        wide exact = mantissa * gap, below = exact >> shift, unit = (wide)1 << shift;
        wide rest = exact - below * unit;
        bool rounds_up = 2 * rest + below % 2 > unit; /* A tie goes to the even digit. */
        if (below < least || below + rounds_up >= 10 * least)
            return false; /* The logarithm has rounded, or the digits have carried. */
        /* Below a power of two, the doubles are twice as close. */
        wide doubled_error = rounds_up ? 2 * (unit - rest) : (fraction == 0.5 ? 4 : 2) * rest;
        if (doubled_error < gap) {
            lay_out(text, (guint64)below + rounds_up, count, exponent);
            return true;
        }
        gap *= 5;
        least *= 10;
        shift--;
    }
    return false;
}
