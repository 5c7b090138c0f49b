/* A source whose samples the user's function draws. A block of them can be one request, which the
 * caller sends with any further steps that use them. */
#pragma once

#include "worker/sources/source_functions.h"

/* The positions of one sample's steps. Those that it does without are -1. */
typedef struct {
    int draw, export, estimands;
} mc_drawing;

/* Adds the steps that draw a sample, and that get all that netcarlo needs of it. */
mc_drawing mc_drawing_add(mc_steps *steps, mc_sample_request request, const mc_programs *programs);

/* Makes the sample from their answers. `spent` is as for mc_source_draw. */
mc_sample *mc_drawing_sample(const mc_steps *steps, mc_drawing drawing, mc_sample_request request,
                             mc_sample *spent);
