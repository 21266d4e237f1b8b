/* Every catalogue CRC of an input, from one pass. */
#include "config.h"

#include "read/stages/all_crcs.h"

#include "base/sizes.h"

_Static_assert(LONGEST_TRAILER >= 8 + 8 + MOST_LEFT_OUT,
               "a product's state needs 8 bytes of data before the trailer");

/* The first product that has the generator or has room for it. The widest come first. */
static size_t choose_product(struct all_crcs *all, size_t model)
{
    const struct crc_model *own = &crc_catalogue[model];
    for (size_t i = model + 1; i < crc_catalogue_size; i++) {
        const struct crc_model *other = &crc_catalogue[i];
        if (other->width == own->width && other->poly == own->poly && other->refin == own->refin)
            return all->models[i].product;
    }
    size_t product = 0;
    while (!crc_model_multiply(&all->product_models[product], own))
        product++;
    return product;
}

bool all_crcs_init(struct all_crcs *all, struct engine_cache *cache, const size_t *word_sizes,
                   size_t order_count)
{
    *all = (struct all_crcs){.order_count = order_count};
    for (size_t i = 0; i < order_count; i++)
        all->orders[i].swap.word_size = word_sizes[i];
    for (size_t i = crc_catalogue_size; i-- > 0;) {
        const struct crc_model *model = &crc_catalogue[i];
        const struct engine_list *engines = engine_cache_get(cache, &model, 1);
        if (!engines)
            return false;
        all->models[i].engine = engines->each[0];
        all->models[i].product = choose_product(all, i);
    }
    const struct crc_model *products[MAX_ENGINES];
    size_t count = 0;
    for (; count < MAX_ENGINES && all->product_models[count].width > 0; count++)
        products[count] = &all->product_models[count];
    all->products = engine_cache_get(cache, products, count);
    return all->products;
}

static int write_to_order(void *context, struct span block)
{
    struct word_order *order = context;
    partial_crc_add(order->states, order->all->products, block);
    order->seen_size += block.size;
    return 0;
}

static int write_to_orders(void *context, struct span block)
{
    struct all_crcs *all = context;
    for (size_t i = 0; i < all->order_count; i++)
        stage_write(word_swap_stage(&all->orders[i].swap), block);
    return 0;
}

void all_crcs_start(struct all_crcs *all)
{
    all->size = 0;
    all->is_one_byte_repeated = true;
    all->end =
        (struct trailer_filter){.size = LONGEST_TRAILER, .next = stage_of(write_to_orders, all)};
    for (struct word_order *order = all->orders; order < all->orders + all->order_count; order++)
        *order = (struct word_order){
            .all = all,
            .swap = {.word_size = order->swap.word_size, .next = stage_of(write_to_order, order)},
        };
}

int all_crcs_write(void *context, struct span block)
{
    struct all_crcs *all = context;
    if (block.size == 0)
        return 0;
    if (all->size < MOST_LEFT_OUT)
        memcpy(all->start + all->size, block.data,
               (size_t)smaller(block.size, MOST_LEFT_OUT - all->size));
    all->size += block.size;
    all->is_one_byte_repeated = all->is_one_byte_repeated && *block.data == *all->start &&
                                memcmp(block.data, block.data + 1, block.size - 1) == 0;
    return trailer_filter_write(&all->end, block);
}

bool all_crcs_is_blank(const struct all_crcs *all)
{
    return all->size > 0 && all->is_one_byte_repeated &&
           (*all->start == 0 || *all->start == '\xff');
}

uint64_t all_crcs_fingerprint(const struct all_crcs *all)
{
    const struct word_order *order = &all->orders[0];
    const uint64_t parts[] = {
        all->size,
        order->states[0],
        table_hash(order->swap.partial, order->swap.partial_size),
        table_hash(all->end.held, all->end.held_size),
    };
    return table_hash(parts, sizeof parts);
}

static uint64_t crc_without_tail(const struct all_crcs *all, const struct crc_model *model,
                                 const struct word_order *order, size_t tail)
{
    const struct word_swap *swap = &order->swap;
    char rest[sizeof swap->partial + LONGEST_TRAILER];
    char *end = span_put(rest, span_at(swap->partial, swap->partial_size));
    end = span_put(end, span_at(all->end.held, all->end.held_size - tail));
    const size_t size = (size_t)(end - rest);
    if (swap->word_size > 0)
        swap_words(rest, span_at(rest, size), swap->word_size);

    const struct crc_engine *engine = all_crcs_engine(all, model);
    if (order->seen_size == 0)
        return crc_compute(engine, rest, size);
    const uint64_t product = order->states[all->models[model - crc_catalogue].product];
    return crc_finish(engine, crc_update_after_product(engine, crc_start(engine), product,
                                                       order->seen_size, rest, size));
}

bool all_crcs_get(const struct all_crcs *all, const struct crc_model *model, struct crc_scope scope,
                  uint64_t *crc)
{
    const uint64_t left_out = (uint64_t)scope.head + scope.tail;
    if (all->size < left_out ||
        (scope.word_size > 0 && (all->size - scope.tail) % scope.word_size != 0))
        return false;
    const struct word_order *order = all->orders;
    while (order->swap.word_size != scope.word_size)
        order++;
    *crc = crc_without_tail(all, model, order, scope.tail);
    if (scope.head == 0)
        return true;

    /* Combining adds the head's share of the state. In GF(2), adding it again takes it out. */
    char head[MOST_LEFT_OUT];
    memcpy(head, all->start, scope.head);
    if (scope.word_size > 0)
        swap_words(head, span_at(head, scope.head), scope.word_size);
    const struct crc_engine *engine = all_crcs_engine(all, model);
    *crc = crc_combine(engine, crc_compute(engine, head, scope.head), *crc, all->size - left_out);
    return true;
}
