/* Each NAME_fuzz.c feeds any bytes to one reader, and then uses what it accepted as the commands
 * would. `make fuzz` links it with libFuzzer; the tests replay its corpus. */
#pragma once

#include "coordinator/results/results.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* A refusal must be bad input, and say something. */
void check_refusal(const GError *error);

/* A copy of the input in which the first byte 0x01 repeats the byte after it 100,005 times, and the
 * first 0x02 repeats it 5,005 times. Short inputs can then pass the limits. */
GBytes *stretched(const uint8_t *bytes, size_t length);

/* A file under tests/. */
char *fixture_path(const char *name);

/* Summarises, prints and plots the results, and resumes them into a copy of their study. */
void use_results(mc_results *results);

/* Copies an HDF5 file, and edits the copy's datasets and attributes as the bytes dictate. Raw
 * changes would only meet HDF5's checksums. The path lasts until the next call. */
const char *edited_copy(const char *original, const uint8_t *script, size_t length);
