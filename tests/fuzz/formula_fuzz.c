#include "common/formula/formula.h"
#include "tests/fuzz/fuzz.h"

static double *bind_any(G_GNUC_UNUSED const char *name, void *value, G_GNUC_UNUSED GError **error)
{
    return value;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *text = g_strndup((const char *)bytes, length);
    if (!g_utf8_validate(text, -1, NULL)) /* the YAML reader sees to that */
        return 0;
    g_autoptr(mc_document) document = mc_document_new("study.yaml");
    mc_node *node = mc_node_scalar(mc_node_new(document, MC_SCALAR, 1, 1), text);
    mc_stream stream;
    mc_stream_open(&stream, mc_key_from_seed(1), 0);
    double value = 0.7;
    g_autoptr(GError) error = NULL;
    g_autoptr(mc_formula) formula = mc_formula_new(node, bind_any, &value, &stream, &error);
    if (formula)
        mc_formula_value(formula);
    else
        check_refusal(error);
    return 0;
}
