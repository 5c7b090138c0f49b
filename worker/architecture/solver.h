/* The search for the architecture of a given size with the best bound. */
#pragma once

#include "common/settings/search.h"
#include "common/settings/setting.h"
#include "worker/architecture/problem.h"

/* Logarithms of bounds that are nearer than this are compared as exact integers. It is far above
 * the rounding error of their sums. */
#define MC_TOO_CLOSE 1e-7

typedef void mc_widths_offer(const mc_widths *widths, void *context);

struct mc_solver {
    const char *name;
    bool approximate;
    /* Refuses a problem that it cannot solve in reasonable time. */
    bool (*check)(const mc_problem *problem, GError **error);
    /* How many pieces the work falls into, whatever the number of ranks; NULL for one. */
    int (*pieces)(const mc_problem *problem);
    /* Offers architectures, among them its best at each depth. Pieces count from 1. */
    void (*solve)(const mc_problem *problem, int piece, mc_widths_offer *offer, void *context);
    /* For mc_relaxed_solve: improves real widths in place, from equal ones. */
    void (*search)(const mc_problem *problem, int depth, double *widths);
};

/* The keys of a study's `search`. */
extern const mc_setting mc_search_settings[];

const char *mc_solver_name_at(int index);

mc_problem mc_problem_from(const mc_search *search);

/* Refuses a feasible problem that its solver cannot take on. */
bool mc_problem_check(const mc_problem *problem, GError **error);

int mc_problem_pieces(const mc_problem *problem);

/* Runs every piece. */
void mc_problem_solve(const mc_problem *problem, mc_widths_offer *offer, void *context);

/* The best so far. Ties go to fewer layers, and then to wider layers first. */
typedef struct {
    const mc_problem *problem;
    mc_widths widths; /* of depth 0 until something is offered */
    mc_integer regions;
} mc_best;

mc_best mc_best_start(const mc_problem *problem);
void mc_best_clear(mc_best *best);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_best, mc_best_clear)

/* Keeps the architecture if it is the best so far. The context is an mc_best. */
mc_widths_offer mc_best_offer;

/* Solves a feasible problem, which the result borrows. It returns an array of mc_best, with the
 * best architecture of each depth, and the best of all at MC_FREE_DEPTH. */
GArray *mc_problem_optima(const mc_problem *problem);
