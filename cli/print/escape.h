/* Keeps users' text from being read as markup or as a formula. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Quotes where CSV needs it. Text that a spreadsheet would evaluate gets an apostrophe first. */
void mc_escape_csv(GString *out, const char *text, bool is_number);
void mc_escape_markdown(GString *out, const char *text);
void mc_escape_html(GString *out, const char *text);
void mc_escape_latex(GString *out, const char *text);
/* Control characters become spaces. */
void mc_escape_terminal(GString *out, const char *text);
