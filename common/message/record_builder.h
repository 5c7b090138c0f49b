/* Makes records of the rows of work items, and joins the replications that are alike. */
#pragma once

#include "common/message/record.h"

/* The record lasts only for the call. */
typedef void mc_record_taker(const mc_record *record, void *data);

typedef struct mc_record_builder mc_record_builder;

mc_record_builder *mc_record_builder_new(mc_record_taker *take, void *data);
void mc_record_builder_free(mc_record_builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_record_builder, mc_record_builder_free)

/* Copies the encoded rows of an item, which must be whole. It passes over an item without any. */
void mc_record_builder_add(mc_record_builder *builder, mc_work_item item, int prior,
                           const GByteArray *rows);

/* Hands over the record that is under way. */
void mc_record_builder_flush(mc_record_builder *builder);
