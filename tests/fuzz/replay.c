/* Stands in for libFuzzer: runs each file that is named once. */
#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *bytes = NULL;
        gsize length = 0;
        g_assert(g_file_get_contents(argv[i], &bytes, &length, NULL));
        g_printerr("%s\n", argv[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
    }
    return argc > 1 ? 0 : 1;
}
