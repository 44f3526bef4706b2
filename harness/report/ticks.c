#include "report/ticks.h"

#include <math.h>

/* How many more numbers an axis has beyond each of its ends. */
enum { BEYOND = 6 };

bool ticks_is_shown(const struct axis *axis, const struct tic *tic)
{
    const double rounding = 1e-9 * fabs(tic->at);
    return tic->at >= axis->low - rounding && tic->at <= axis->high + rounding;
}

double ticks_widest(const struct axis *axis)
{
    double widest = 0;
    EACH (tic, axis->tics)
        if (tic->text && ticks_is_shown(axis, tic))
            widest = fmax(widest, chart_text_width(tic->text, LABEL_FONT));
    return widest;
}

static void add_number(struct axis *axis, double value, bool as_fraction)
{
    *LIST_ADD(axis->tics) =
        (struct tic){ value, as_fraction && value < 1 ? text_format("1/%.10g", 1 / value)
                                                      : text_format("%.7g", value) };
}

/* Steps of 1, 2 or 5 times a power of ten. */
static void add_even_steps(struct axis *axis, double most)
{
    const double least_step = (axis->high - axis->low) / most;
    const double power = pow(10, floor(log10(least_step))), digit = least_step / power;
    const double step = power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
    const double first = ceil(axis->low / step);

    for (int i = -BEYOND; i <= (int)most + 1 + BEYOND; i++)
        if (!axis->log || first + i > 0)
            add_number(axis, (first + i) * step, false);
}

static void add_powers(struct axis *axis, double base, double length, double room)
{
    const double low = log(axis->low) / log(base), high = log(axis->high) / log(base);
    const double spacing = length / (high - low);
    const int step = (int)ceil(room / spacing);
    /* From 1 to 2 is 0.3 of the way from 1 to 10. */
    const bool fits_2_and_5 = base == 10 && high - low < 2.2 && 0.3 * spacing >= room;

    for (int power = step * ((int)floor(low / step) - BEYOND); power <= high + step * BEYOND;
         power += step) {
        add_number(axis, pow(base, power), base == 2);
        for (int digit = 2; digit < 10 && base == 10 && step == 1; digit++) {
            if (fits_2_and_5 && (digit == 2 || digit == 5))
                add_number(axis, digit * pow(base, power), false);
            else if (power >= low - 1 && power <= high)
                *LIST_ADD(axis->tics) = (struct tic){ digit * pow(base, power), nullptr };
        }
    }
}

static double room_needed(const struct axis *axis, bool horizontal)
{
    return horizontal ? ticks_widest(axis) + 10 : 1.4 * LABEL_FONT;
}

/* Takes the text from each tick that is too near to the one before. */
static void thin_out(struct axis *axis, double length, double room)
{
    const struct panel ruler = { .x = *axis, .y = *axis, .right = length, .top = length };
    double last = -INFINITY;

    EACH (tic, axis->tics) {
        const double at = chart_to_canvas(&ruler, (struct point){ tic->at, tic->at }).x;
        if (!tic->text || !ticks_is_shown(axis, tic))
            continue;
        if (at - last < room)
            tic->text = nullptr;
        else
            last = at;
    }
}

static void add_automatic(struct axis *axis, double length, double room, bool base_2)
{
    axis->tics.count = 0;
    /* A shorter logarithmic axis might hold fewer than two powers. */
    if (axis->log && axis->high / axis->low >= (base_2 ? 4 : 10)) {
        add_powers(axis, base_2 ? 2 : 10, length, room);
    } else {
        /* With fewer than five steps, rounding could leave only one number. */
        add_even_steps(axis, CLAMP(length / (1.6 * room), 5, 10));
        thin_out(axis, length, 0.8 * room);
    }
}

static bool names_collide(const struct axis *axis, double length)
{
    for (size_t i = 1; i < axis->tics.count; i++) {
        const struct tic *a = &axis->tics.items[i - 1], *b = a + 1;
        const double widths =
            chart_text_width(a->text, LABEL_FONT) + chart_text_width(b->text, LABEL_FONT);
        if (widths / 2 + 10 > length * (b->at - a->at) / (axis->high - axis->low))
            return true;
    }
    return false;
}

void ticks_choose(struct axis *axis, double length, bool horizontal, bool base_2)
{
    if (axis->tics.count == 0) {
        /* How much room the numbers need is known only once there are some. */
        add_automatic(axis, length, 1.4 * LABEL_FONT, base_2);
        add_automatic(axis, length, room_needed(axis, horizontal), base_2);
    } else if (axis->log) {
        thin_out(axis, length, room_needed(axis, horizontal));
    } else {
        axis->slanted = horizontal && names_collide(axis, length);
    }
}
