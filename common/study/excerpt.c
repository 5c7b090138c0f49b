#include "common/study/excerpt.h"

#include "common/study/labels.h"

#include <string.h>

static GArray *positions_up_to(int count)
{
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < count; i++)
        g_array_append_val(positions, i);
    return positions;
}

mc_choice mc_choice_of_all(const mc_study *study, bool uses_labels)
{
    mc_choice all = {positions_up_to(mc_names_count(study->methods)),
                     positions_up_to(mc_names_count(study->sources)),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), uses_labels};
    for (int v = 0; v < study->varies; v++)
        g_ptr_array_add(all.values, positions_up_to(study->vary[v].count));
    return all;
}

void mc_choice_clear(mc_choice *choice)
{
    g_array_unref(choice->methods);
    g_array_unref(choice->sources);
    g_ptr_array_unref(choice->values);
}

static void *allocate(const mc_study *study, int count, size_t size)
{
    return mc_document_alloc(study->document, (size_t)count, size);
}

static void *copy(const mc_study *study, const void *from, size_t size)
{
    return memcpy(allocate(study, 1, size), from, size);
}

static int place_of(mc_names *names, const char *name)
{
    mc_names_add(names, name);
    return mc_names_find(names, name);
}

static void choose_methods(mc_excerpt *part, const mc_study *whole, const mc_choice *choice)
{
    part->method = allocate(part->study, mc_names_count(whole->methods), sizeof(int));
    for (int m = 0; m < mc_names_count(whole->methods); m++)
        part->method[m] = -1;
    for (guint i = 0; i < choice->methods->len; i++) {
        int m = g_array_index(choice->methods, int, i);
        const char *name = mc_names_list(whole->methods)[m];
        const char *shown = choice->uses_labels ? mc_method_label(whole, m) : name;
        part->method[m] = place_of(part->study->methods, shown);
        if (mc_names_find(whole->predictors, name) >= 0)
            mc_names_add(part->study->predictors, shown);
    }
}

static void choose_comparisons(mc_excerpt *part, const mc_study *whole, const mc_choice *choice)
{
    part->comparison = allocate(part->study, mc_names_count(whole->comparisons), sizeof(int));
    for (int c = 0; c < mc_names_count(whole->comparisons); c++) {
        const mc_comparison *own = NULL;
        for (int s = 0; !own && s < whole->scenarios; s++)
            own = whole->scenario[s].comparison[c];
        part->comparison[c] = -1;
        if (own && part->method[own->method] >= 0 && part->method[own->baseline] >= 0)
            part->comparison[c] =
                place_of(part->study->comparisons,
                         choice->uses_labels ? mc_comparison_label(whole, c) : own->name);
    }
}

static mc_vary choose_values(const mc_study *study, const mc_vary *whole, const GArray *chosen)
{
    mc_vary vary = *whole;
    vary.count = (int)chosen->len;
    vary.value = allocate(study, vary.count, sizeof(mc_node *));
    vary.number = allocate(study, vary.count, sizeof(double));
    vary.labels = mc_names_new();
    for (int i = 0; i < vary.count; i++) {
        int position = g_array_index(chosen, int, i);
        vary.value[i] = whole->value[position];
        vary.number[i] = whole->number[position];
        mc_names_add(vary.labels, mc_names_list(whole->labels)[position]);
    }
    return vary;
}

static void copy_methods(const mc_excerpt *part, const mc_study *whole, const mc_scenario *from,
                         mc_scenario *to)
{
    const mc_study *study = part->study;
    to->method = allocate(study, mc_names_count(study->methods), sizeof(mc_method *));
    to->procedure = allocate(study, mc_names_count(study->methods), sizeof(mc_procedure *));
    for (int m = 0; m < mc_names_count(whole->methods); m++) {
        int at = part->method[m];
        if (at >= 0 && from->method[m]) {
            to->method[at] = copy(study, from->method[m], sizeof(mc_method));
            to->method[at]->name = mc_names_list(study->methods)[at];
        } else if (at >= 0 && from->procedure[m]) {
            to->procedure[at] = copy(study, from->procedure[m], sizeof(mc_procedure));
            to->procedure[at]->name = mc_names_list(study->methods)[at];
        }
    }
    to->comparison = allocate(study, mc_names_count(study->comparisons), sizeof(mc_comparison *));
    for (int c = 0; c < mc_names_count(whole->comparisons); c++) {
        int at = part->comparison[c];
        if (at < 0 || !from->comparison[c])
            continue;
        mc_comparison *own = to->comparison[at] = copy(study, from->comparison[c], sizeof *own);
        own->name = mc_names_list(study->comparisons)[at];
        own->method = part->method[own->method];
        own->baseline = part->method[own->baseline];
    }
}

static void copy_scenario(mc_excerpt *part, const mc_study *whole, const mc_choice *choice, int s)
{
    const mc_study *study = part->study;
    int *value = allocate(study, study->varies, sizeof *value), source = s;
    g_autofree const char **labels = g_new0(const char *, study->varies + 1);
    for (int v = study->varies - 1; v >= 0; source /= study->vary[v--].count) {
        value[v] = source % study->vary[v].count;
        labels[v] = mc_names_list(study->vary[v].labels)[value[v]];
    }
    part->scenario[s] = mc_study_find_scenario(
        whole, mc_names_list(whole->sources)[g_array_index(choice->sources, int, source)], labels);
    const mc_scenario *from = &whole->scenario[part->scenario[s]];
    mc_source *renamed = copy(study, from->source, sizeof *renamed);
    renamed->name = mc_names_list(study->sources)[source];
    mc_scenario *to = &study->scenario[s];
    *to = *from;
    to->source = renamed;
    to->point = (mc_vary_point){study->varies, study->vary, value};
    to->label = mc_study_describe_point(study, renamed->name, &to->point);
    copy_methods(part, whole, from, to);
}

mc_excerpt mc_study_excerpt(const mc_study *whole, const mc_choice *choice)
{
    mc_study *study = mc_study_new(whole->catalogue, "");
    study->root = whole->root;
    study->name = whole->name;
    study->numerics = whole->numerics;
    study->replications = whole->replications;
    study->targets = whole->targets;
    study->target = whole->target;
    study->predictions = whole->predictions;
    study->rows_vary = whole->rows_vary;
    study->searches = whole->searches;
    study->search = whole->search;
    for (guint i = 0; i < choice->sources->len; i++) {
        int source = g_array_index(choice->sources, int, i);
        mc_names_add(study->sources, choice->uses_labels ? mc_source_label(whole, source)
                                                         : mc_names_list(whole->sources)[source]);
    }
    study->scenarios = mc_names_count(study->sources);
    study->vary = allocate(study, whole->varies, sizeof(mc_vary));
    for (int v = 0; v < whole->varies; v++) {
        study->vary[study->varies++] =
            choose_values(study, &whole->vary[v], choice->values->pdata[v]);
        study->scenarios *= study->vary[v].count;
    }
    mc_excerpt part = {study, allocate(study, study->scenarios, sizeof(int))};
    choose_methods(&part, whole, choice);
    choose_comparisons(&part, whole, choice);
    study->scenario = allocate(study, study->scenarios, sizeof(mc_scenario));
    for (int s = 0; s < study->scenarios; s++)
        copy_scenario(&part, whole, choice, s);
    return part;
}
