/* The words that describe a kernel. The names are those of the command line and the result. */
#ifndef KERNELS_NAMES_H
#define KERNELS_NAMES_H

/* The instruction sets. Within an architecture, a later one is wider or newer. Each row has the
 * constant, the name in options and results, the name in reports, and the width of its vectors in
 * bits (0 where that depends on the processor). */
#define ISA_TABLE(X)                        \
    X(ISA_SCALAR, "scalar", "scalar", 64)   \
    X(ISA_SSE, "sse", "SSE", 128)           \
    X(ISA_AVX, "avx", "AVX", 256)           \
    X(ISA_AVX2, "avx2", "AVX2", 256)        \
    X(ISA_AVX512, "avx512", "AVX-512", 512) \
    X(ISA_NEON, "neon", "NEON", 128)        \
    X(ISA_SVE, "sve", "SVE", 0)             \
    X(ISA_AMX, "amx", "AMX", 512)

#define ISA_CONSTANT(constant, name, title, bits) constant,
enum isa { ISA_TABLE(ISA_CONSTANT) ISA_COUNT };

enum precision { FP64, FP32, FP16, BF16, INT8, PRECISION_COUNT };

enum op {
    OP_FMA,
    OP_ADD,
    OP_MUL,
    OP_MUL_ADD, /* multiplies and adds side by side */
    OP_FMA_ADD, /* FMAs and adds side by side */
    OP_DOT,     /* short dot products in each 32 bits of a vector: VNNI, SDOT, BFDOT */
    OP_MATRIX,  /* products of small matrices: AMX, SMMLA, BFMMLA */
    OP_COUNT
};

/* The compute roof of a precision is the first of these operations that the processor has. */
enum { ROOF_OP_COUNT = 4 };
extern const enum op roof_ops[ROOF_OP_COUNT];

enum pattern {
    PATTERN_ADD,    /* a = b + c */
    PATTERN_LOAD,   /* reads a */
    PATTERN_STORE,  /* a = s */
    PATTERN_COPY,   /* a = b */
    PATTERN_SCALE,  /* a = s * b */
    PATTERN_TRIAD,  /* a = b + s * c */
    PATTERN_UPDATE, /* a = s * a */
    PATTERN_COUNT
};

/* Each ends with nullptr. */
extern const char *const isa_names[], *const precision_names[], *const op_names[];
extern const char *const pattern_names[];

/* As reports print them. */
extern const char *const isa_titles[ISA_COUNT], *const op_titles[OP_COUNT];

extern const int isa_vector_bits[ISA_COUNT], precision_bits[PRECISION_COUNT];

#endif
