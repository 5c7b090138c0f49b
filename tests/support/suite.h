/* Each NAME_test.c defines add_tests, and gets its main from here. */
#pragma once

#include <check.h>

void add_tests(TCase *tests);
