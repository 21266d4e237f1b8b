#include "config.h"

#include "read/stages/all_crcs.h"

_Static_assert(LONGEST_TRAILER >= 16, "a product's state needs 8 bytes of data before the trailer");

static bool have_one_generator(const struct crc_model *a, const struct crc_model *b)
{
    return a->width == b->width && a->poly == b->poly && a->refin == b->refin;
}

/* The first product that has the generator or has room for it. The widest come first. */
static size_t place(struct all_crcs *all, size_t model)
{
    for (size_t i = model + 1; i < crc_catalogue_size; i++)
        if (have_one_generator(&crc_catalogue[i], &crc_catalogue[model]))
            return all->models[i].product;
    size_t product = 0;
    while (!crc_model_multiply(&all->product_models[product], &crc_catalogue[model]))
        product++;
    return product;
}

bool all_crcs_init(struct all_crcs *all, struct engine_cache *cache, const size_t *word_sizes,
                   size_t view_count)
{
    *all = (struct all_crcs){.view_count = view_count};
    for (size_t i = 0; i < view_count; i++)
        all->views[i].swap.word_size = word_sizes[i];
    for (size_t i = crc_catalogue_size; i-- > 0;) {
        const struct crc_model *model = &crc_catalogue[i];
        const struct engine_list *engines = engine_cache_get(cache, &model, 1);
        if (!engines)
            return false;
        all->models[i].engine = engines->each[0];
        all->models[i].product = place(all, i);
    }
    const struct crc_model *products[MAX_ENGINES];
    size_t count = 0;
    for (; count < MAX_ENGINES && all->product_models[count].width > 0; count++)
        products[count] = &all->product_models[count];
    all->products = engine_cache_get(cache, products, count);
    return all->products;
}

static int write_to_view(void *context, struct span block)
{
    struct view *view = context;
    partial_crc_add(view->states, view->all->products, block);
    view->head_size += block.size;
    return 0;
}

static int write_to_views(void *context, struct span block)
{
    struct all_crcs *all = context;
    for (size_t i = 0; i < all->view_count; i++)
        stage_write(word_swap_stage(&all->views[i].swap), block);
    return 0;
}

void all_crcs_start(struct all_crcs *all)
{
    all->size = 0;
    all->tail = (struct trailer_filter){LONGEST_TRAILER, {write_to_views, all}};
    for (struct view *view = all->views; view < all->views + all->view_count; view++)
        *view = (struct view){all, {view->swap.word_size, {write_to_view, view}}};
}

int all_crcs_write(void *context, struct span block)
{
    struct all_crcs *all = context;
    all->size += block.size;
    return stage_write((struct stage){trailer_filter_write, &all->tail}, block);
}

bool all_crcs_get(const struct all_crcs *all, size_t model, size_t view_index, size_t trailer_size,
                  uint64_t *crc)
{
    const struct view *view = &all->views[view_index];
    const struct word_swap *swap = &view->swap;
    if (all->size < trailer_size ||
        (swap->word_size > 0 && (all->size - trailer_size) % swap->word_size != 0))
        return false;
    char rest[sizeof swap->partial + LONGEST_TRAILER];
    const char *end = span_put(span_put(rest, (struct span){swap->partial, swap->partial_size}),
                               (struct span){all->tail.held, all->tail.held_size - trailer_size});
    const size_t size = (size_t)(end - rest);
    if (swap->word_size > 0)
        swap_words(rest, (struct span){rest, size}, swap->word_size);

    const struct crc_engine *engine = all->models[model].engine;
    const uint64_t head = view->states[all->models[model].product];
    *crc = view->head_size == 0
               ? crc_compute(engine, rest, size)
               : crc_finish(engine, crc_update_after_product(engine, crc_start(engine), head,
                                                             view->head_size, rest, size));
    return true;
}
