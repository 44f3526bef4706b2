#include "report/labels.h"
#include "report/layout.h"
#include "unit.h"

TEST(rotated_boxes_overlap_only_where_they_touch)
{
    const struct box slanted = { { 0, 0 }, 100, 10, { G_SQRT2 / 2, G_SQRT2 / 2 } };
    assert_true(box_overlaps(&slanted, &(struct box){ { 30, 30 }, 10, 10, { 1, 0 } }));
    assert_false(box_overlaps(&slanted, &(struct box){ { 30, -30 }, 10, 10, { 1, 0 } }));
    assert_false(
        box_overlaps(&slanted, &(struct box){ { -8, 8 }, 100, 10, { G_SQRT2 / 2, G_SQRT2 / 2 } }));
}

TEST(labels_never_overlap_however_close_their_lines)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int trial = 0; trial < 40; trial++) {
        AUTO_CHART chart = { .figure.canvas = CANVAS_SLIDE };
        struct panel *panel = LIST_ADD(chart.panels);
        panel->x = panel->y = (struct axis){ .low = 1, .high = 1000, .log = true };
        for (int i = 0; i < 4; i++) {
            const double at = g_rand_double_range(random, 2, 4);
            CHART_ADD(panel, ((struct shape){ .size = 2, .label = "a slope: 123.4 GB/s" }),
                      { 1, at }, { 200, 200 * at });
            CHART_ADD(panel, ((struct shape){ .size = 2, .label = "a ceiling: 123.4 GFLOP/s" }),
                      { 5, 100 * at }, { 1000, 100 * at });
            CHART_ADD(panel,
                      ((struct shape){ .kind = SHAPE_MARKER, .size = 10, .label = "a point" }),
                      { 10 * at, 20 });
        }
        assert_true(layout_chart(&chart, &(struct error){}));
        assert_int_equal(panel->labels.count, 12);
        EACH (label, panel->labels) {
            assert_true(label->placed);
            for (const struct label *other = panel->labels.items; other < label; other++)
                assert_false(box_overlaps(&label->box, &other->box));
        }
    }
}

RUN_TESTS(CASE(rotated_boxes_overlap_only_where_they_touch),
          CASE(labels_never_overlap_however_close_their_lines))
