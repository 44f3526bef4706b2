#include "encoder/blas.h"

#include "model/text.h"

#include <dlfcn.h>

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSED = 112 };

static void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int,
                     float, float *, int);

/* An OpenBLAS that is older than the processor does not know it, and falls back on a kernel for
 * SSE3 that is many times slower. So the kernel is named by the instruction set. */
static const char *kernel_for_this_cpu(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return "SkylakeX";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return "Haswell";
#endif
    return nullptr;
}

static void *open_library(void)
{
    const char *kernel = g_getenv("OPENBLAS_CORETYPE") ? nullptr : kernel_for_this_cpu();

    g_setenv("OPENBLAS_NUM_THREADS", "1", true);
    if (kernel)
        g_setenv("OPENBLAS_CORETYPE", kernel, true);
    void *library = dlopen("libopenblas.so.0", RTLD_NOW);
    if (kernel)
        g_unsetenv("OPENBLAS_CORETYPE");
    return library;
}

bool blas_load(const char **kernel, struct error *err)
{
    void *library = open_library();
    char *(*name)(void) = library ? dlsym(library, "openblas_get_corename") : nullptr;
    void (*set_threads)(int) = name ? dlsym(library, "openblas_set_num_threads") : nullptr;

    sgemm = set_threads ? dlsym(library, "cblas_sgemm") : nullptr;
    if (!sgemm)
        return UNMEASURABLE(err, "--measure needs OpenBLAS (Debian's package is libopenblas0): %s",
                            dlerror());
    set_threads(1);
    *kernel = text_of(name());
    return true;
}

void blas_multiply(int m, int n, int k, float scale, struct matrix a, struct matrix b,
                   bool transposed, struct matrix c)
{
    if (m > 0 && n > 0)
        sgemm(ROW_MAJOR, AS_IS, transposed ? TRANSPOSED : AS_IS, m, n, k, scale, a.values, a.stride,
              b.values, b.stride, 0, c.values, c.stride);
}
