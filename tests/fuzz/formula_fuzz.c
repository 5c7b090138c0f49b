#include "tests/fuzz/fuzz.h"
#include "worker/formula/evaluator.h"
#include "worker/formula/formula.h"
#include "worker/vector/vector_kernel.h"

#include <string.h>

/* A name is the row, a lag of the formula itself, or a constant, by its length. */
static bool bind_any(const char *name, void *code, mc_operand *value, G_GNUC_UNUSED GError **error)
{
    int length = (int)strlen(name);
    *value = length % 3 == 0   ? ((mc_bytecode *)code)->row
             : length % 3 == 1 ? mc_constant(length)
                               : mc_lag(0, length);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    enum { ROWS = 300, MOST_INSTRUCTIONS = 5000 };
    g_autofree char *text = g_strndup((const char *)bytes, length);
    if (!g_utf8_validate(text, -1, NULL)) /* the YAML reader sees to that */
        return 0;
    g_autoptr(mc_document) document = mc_document_new("study.yaml");
    mc_node *node = mc_node_scalar(mc_node_new(document, MC_SCALAR, 1, 1), text);
    g_autoptr(mc_bytecode) code = mc_bytecode_new(1);
    mc_formula_scope scope = {bind_any, code, "x"};
    g_autoptr(GError) error = NULL;
    mc_operand value;
    if (!mc_formula_compile(node, scope, code, &value, &error)) {
        check_refusal(error);
        return 0;
    }
    if (code->instructions->len > MOST_INSTRUCTIONS)
        return 0;
    mc_bytecode_define(code, 0, value);
    g_autoptr(mc_evaluator) evaluator =
        mc_evaluator_new(g_steal_pointer(&code), &mc_vectors_portable, 1);
    mc_evaluator_restart(evaluator, ROWS, &(mc_key){{1}}, mc_key_from_seed(2));
    int rows = 0;
    for (int count = 0; (count = mc_evaluator_next(evaluator));)
        rows += count;
    g_assert(rows == ROWS);
    return 0;
}
