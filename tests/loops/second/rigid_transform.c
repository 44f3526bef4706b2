/* Bottleneck: scalar. Moving a point cloud stays scalar because the outputs might
 * overlap the inputs or the matrix, in more ways than its flags let GCC test for.
 * Fix: promise that they do not. */
#include "../common.h"

enum { POINTS = 520, REPEATS = 550000 };

KERNEL void bad(double *u, double *v, double *w, const double *x, const double *y, const double *z,
                const double *m, int n)
{
    for (int i = 0; i < n; i++) {
        double px = x[i], py = y[i], pz = z[i];
        u[i] = m[0] * px + m[1] * py + m[2] * pz + m[3];
        v[i] = m[4] * px + m[5] * py + m[6] * pz + m[7];
        w[i] = m[8] * px + m[9] * py + m[10] * pz + m[11];
    }
}

KERNEL void fixed(double *u, double *v, double *w, const double *x, const double *y,
                  const double *z, const double *m, int n)
{
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int i = 0; i < n; i++) {
        double px = x[i], py = y[i], pz = z[i];
        u[i] = m[0] * px + m[1] * py + m[2] * pz + m[3];
        v[i] = m[4] * px + m[5] * py + m[6] * pz + m[7];
        w[i] = m[8] * px + m[9] * py + m[10] * pz + m[11];
    }
}

int main(int argc, char **argv)
{
    int fix = use_fix(argc, argv);
    double *in = make_doubles(6 * POINTS), *out = in + 3 * POINTS;
    double m[12] = { 0.36, 0.48, -0.8, 1, -0.8, 0.6, 0, 2, 0.48, 0.64, 0.6, 3 };

    double start = now();
    for (int r = 0; r < REPEATS; r++) {
        (fix ? fixed : bad)(out, out + POINTS, out + 2 * POINTS, in, in + POINTS, in + 2 * POINTS,
                            m, POINTS);
    }
    print_time_since(start);
    print_checksum(sum_doubles(out, 3 * POINTS));
}
